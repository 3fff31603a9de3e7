// Refit fits the miner's weights on a labelled corpus.
//
//	go run ./patterns/internal/refit -labels DIR -corpus DIR -weights patterns/internal/model/weights.json
//	go run ./patterns/internal/refit -labels DIR -corpus DIR -results DIR
//
// With -results it mines each project with weights fitted on the others, and
// writes the PROJECT.json files that the corpus's scorer takes. docs/quality.md has more.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// noThemes is the folder, within the results, of those mined without the lexicon's themes.
const noThemes = "no-themes"

func main() {
	labels := flag.String("labels", "", "the folder of PROJECT.json label files")
	corpus := flag.String("corpus", "", "the folder of PROJECT transcript folders")
	weights := flag.String("weights", "", "write the weights fitted on every project to this file")
	results := flag.String("results", "", "write leave-one-project-out results to this folder")
	model := flag.String("model", "", "with -results, mine with the sentence model in this folder")
	flag.Parse()
	if *labels == "" || *corpus == "" || *weights == "" && *results == "" {
		fmt.Fprintln(os.Stderr, "refit needs -labels, -corpus, and -weights or -results")
		flag.Usage()
		os.Exit(2)
	}
	if err := run(context.Background(), *labels, *corpus, *weights, *results, *model); err != nil {
		fmt.Fprintln(os.Stderr, "refit:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, labels, corpus, weights, results, model string) error {
	projects, err := loadProjects(ctx, labels, corpus)
	if err != nil {
		return err
	}
	if weights != "" {
		if err := writeJSON(weights, train(projects)); err != nil {
			return err
		}
	}
	if results == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Join(results, noThemes), 0o700); err != nil {
		return fmt.Errorf("make results folder: %w", err)
	}
	embed, err := embedWith(model)
	if err != nil {
		return err
	}
	for i, heldOut := range projects {
		others := slices.Delete(slices.Clone(projects), i, i+1)
		fitted := train(others)
		for _, dir := range []string{"", noThemes} {
			if err := writeJSON(filepath.Join(results, dir, heldOut.name+".json"), resultOf(heldOut, fitted, embed, dir == noThemes)); err != nil {
				return err
			}
		}
	}
	return nil
}

func loadProjects(ctx context.Context, labels, corpus string) ([]*project, error) {
	entries, err := os.ReadDir(labels)
	if err != nil {
		return nil, fmt.Errorf("list labels: %w", err)
	}
	var projects []*project
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		transcripts, err := readTranscripts(ctx, filepath.Join(corpus, stemOf(entry.Name())))
		if err != nil {
			return nil, err
		}
		p, err := loadProject(filepath.Join(labels, entry.Name()), transcripts)
		if err != nil {
			return nil, err
		}
		projects = append(projects, p)
	}
	if len(projects) == 0 {
		return nil, errors.New(labels + " holds no PROJECT.json")
	}
	return projects, nil
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return fmt.Errorf("encode %s: %w", path, err)
	}
	if err := os.WriteFile(path, append(data, '\n'), 0o600); err != nil {
		return fmt.Errorf("write result: %w", err)
	}
	return nil
}
