package storage

import (
	"context"
	"database/sql"
)

// preparingTx is a transaction that compiles each statement once. They are closed with it.
type preparingTx struct {
	tx         *sql.Tx
	statements map[string]*sql.Stmt
}

func newPreparingTx(tx *sql.Tx) *preparingTx {
	return &preparingTx{tx: tx, statements: map[string]*sql.Stmt{}}
}

func (p *preparingTx) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement := p.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := p.tx.PrepareContext(ctx, query)
	p.statements[query] = statement
	return statement, err
}

func (p *preparingTx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := p.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (p *preparingTx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := p.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (p *preparingTx) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	statement, err := p.prepare(ctx, query)
	if err != nil {
		return p.tx.QueryRowContext(ctx, query, args...) // only database/sql can put the error in a Row
	}
	return statement.QueryRowContext(ctx, args...)
}
