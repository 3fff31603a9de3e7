package app

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"minectl/internal/repo"
)

// ProjectAt returns the known project that holds dir, or "" when there is none.
func (a *App) ProjectAt(ctx context.Context, dir string) (string, error) {
	known, err := a.Store.ProjectPaths(ctx)
	if err != nil {
		return "", err
	}
	candidates := []string{dir}
	if checkout, ok := repo.Find(dir); ok {
		candidates = append(candidates, checkout.Project)
	} else if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		candidates = append(candidates, resolved)
	}
	for _, candidate := range candidates {
		for _, project := range known {
			if project == candidate {
				return project, nil
			}
		}
	}
	return "", nil
}

// FindProject resolves what a person typed, a folder or a project's name, to a known project.
func (a *App) FindProject(ctx context.Context, name string) (string, error) {
	known, err := a.Store.ProjectPaths(ctx)
	if err != nil {
		return "", err
	}
	var named []string
	for _, project := range known {
		if filepath.Base(project) == name {
			named = append(named, project)
		}
	}
	if len(named) == 1 {
		return named[0], nil
	}
	if len(named) > 1 {
		return "", fmt.Errorf("several projects are named %q; give one of their paths: %s", name, strings.Join(named, ", "))
	}
	dir, err := filepath.Abs(a.Paths.Expand(name))
	if err != nil {
		return "", err
	}
	project, err := a.ProjectAt(ctx, dir)
	if err == nil && project == "" {
		return "", fmt.Errorf("no history for the project %q; `minectl sessions --all` shows the projects there are", name)
	}
	return project, err
}
