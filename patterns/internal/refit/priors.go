package main

import "minectl/patterns/internal/model"

// The priors say what the models believe before they see the corpus. It has
// few people in it, so they are held firmly.

var correctionPrior = prior{firmness: 8, wordsFirm: 8, settled: []string{"objects"}, means: model.Linear{
	"bias": -1.5, "objects": 3.2, "bans a means": 1, "opens": -1.5, "stopped": 1, "kind feedback": 1, "asked": -0.3, "edited": 0.3, "tiny": -0.7, "against": 0.5, "shouts": 0.5, "pasted": -0.5,
	"cue dissent": 0.3, "unasked no": 1.5, "no and order": 1, "cue hesitation": 0.5, "cue denial": 1, "cue blame": 1.3, "cue challenge": 1, "cue restating": 1, "cue undoing": 1,
	"cue excess": 0.7, "cue anger": 1, "cue repeated": 1.5, "cue ban": 0.6, "cue contrast": 0.6, "cue custom": 0.5, "cue should": 0.3,
	"first assent": -0.7, "cue chore": -0.3, "reply concession": 1.2, "reply apology": 1.3, "reply noted": 0.5, "reply undoing": 0.7,
}}

var standingPrior = prior{firmness: 30, means: model.Linear{
	"bias": -2, "cue lasting": 1.3, "cue reminder": 1, "cue repeated": 1.2, "cue custom": 1, "cue ensure": 0.5, "cue ban": 0.6, "cue contrast": 0.3,
	"cue means": 0.4, "cue sequence": 0.3, "cue rider": 0.2, "cue blame": 0.5, "cue process": 0.5, "cue craft": 0.5, "cue passing": -0.4,
	"cue failure": -0.3, "cue observation": -0.4, "cue musing": -0.2, "cue wish": -0.4, "cue product": -0.6, "cue particular": -0.3, "cue internals": -0.3, "cue chore": -0.3,
	"order": 0.3, "echo": -0.5, "asked": -0.2, "question": -0.3, "empty": -1, "trade": 0.8, "theme high": 1.3, "theme fair": 0.4, "theme low": -0.3,
}}

var belongingPrior = prior{firmness: 5, means: model.Linear{
	"bias": 0.3, "theme": 0.5, "pushback": 0.3, "outsider": -1.7, "likeness": 0.8, "response": 0.3, "outsider's second tie": 0.7, "other theme": -1, "echo": -0.3, "cohesion": 0.3, "dissent": -1, "order": 0.6, "question": -0.2, "insists": 0.3,
	"failure": -0.6, "head": 0.3, "lone": -0.5, "lead-in": -0.4, "product": -0.3, "musing": -0.2, "own deed": -0.6, "standing": 0.3, "turn length": -0.1, "gap": -0.3,
}}

var rankPrior = prior{firmness: 5, settled: []string{"days", "turn length", "occasions", "theme occasions", "history"}, means: model.Linear{
	"bias": -1, "theme": 0.3, "worth high": 0.7, "worth low": -1.2, "pair": -0.2, "word": -1, "pushback": -0.5,
	"cohesion": 1.2, "theme cohesion": 0.4, "trade": 0.3, "built": -0.5, "tool": 0.5, "means": 0.8, "exclusive": 0.2, "chore": -1.5,
	"occasions": 0.4, "theme occasions": 0.3, "fit": 0.5, "twice": -0.3, "days": 0.8, "history": -0.3, "standing": 0.3, "weakest": 0.4, "turn length": -0.3,
	"correction": 0.5, "order": 0.2, "question": -0.2, "lasting": 0.7, "response": 0.3, "echo": -0.5, "failure": -0.3, "product": -0.5,
	"substance": 1,
}}
