// Refit fits the miner's weights on a labelled corpus, and prints how each
// project fares with weights fitted on the others.
//
//	go run ./patterns/internal/refit -labels DIR -corpus DIR -tones internal/text/words/tones
//	go run ./patterns/internal/refit -labels DIR -corpus DIR -weights patterns/internal/model/weights.json
//
// The corpus holds a folder of transcripts for each project, and the labels a PROJECT.json: see labels.go.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

func main() {
	labels := flag.String("labels", "", "the folder of PROJECT.json label files")
	corpus := flag.String("corpus", "", "the folder of PROJECT transcript folders")
	weights := flag.String("weights", "", "write the weights fitted on every project to this file")
	toneDir := flag.String("tones", "", "only fit the tones of package words, and write them into this folder")
	flag.Parse()
	if *labels == "" || *corpus == "" {
		fmt.Fprintln(os.Stderr, "refit needs -labels and -corpus")
		flag.Usage()
		os.Exit(2)
	}
	if err := run(context.Background(), *labels, *corpus, *weights, *toneDir); err != nil {
		fmt.Fprintln(os.Stderr, "refit:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, labels, corpus, weights, toneDir string) error {
	projects, err := loadProjects(ctx, labels, corpus)
	if err != nil {
		return err
	}
	if toneDir != "" {
		return writeTones(projects, toneDir)
	}
	all, without := train(projects)
	var total tally
	for _, p := range projects {
		var own tally
		found := p.mine(without[p.name]).Patterns
		own.add(p, found)
		total.add(p, found)
		fmt.Printf("%s: %s\n", p.name, &own)
	}
	fmt.Printf("all: %s\n", &total)
	if weights == "" {
		return nil
	}
	data, err := json.MarshalIndent(all, "", " ")
	if err != nil {
		return fmt.Errorf("encode weights: %w", err)
	}
	return os.WriteFile(weights, append(data, '\n'), 0o600)
}

func loadProjects(ctx context.Context, labels, corpus string) ([]*project, error) {
	files, _ := fs.Glob(os.DirFS(labels), "*.json") // only a bad pattern fails
	if len(files) == 0 {
		return nil, errors.New(labels + " holds no PROJECT.json")
	}
	var projects []*project
	for _, file := range files {
		transcripts, err := readTranscripts(ctx, filepath.Join(corpus, stemOf(file)))
		if err != nil {
			return nil, err
		}
		p, err := loadProject(filepath.Join(labels, file), transcripts)
		if err != nil {
			return nil, err
		}
		projects = append(projects, p)
	}
	return projects, nil
}
