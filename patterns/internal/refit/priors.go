package main

import "minectl/patterns/internal/model"

// The priors say what the models believe before they see the corpus. It has
// few people in it, so they are held firmly.

var correctionPrior = prior{firmness: 8, wordsFirm: 8, settled: []string{"objects"}, means: model.Linear{
	"bias": -1.5, "objects": 3.2, "bans a means": 1, "opens": -1.5, "stopped": 1, "kind feedback": 1, "asked": -0.3,
	"edited": 0.3, "tiny": -0.7, "mild": -1, "against": 0.5, "shouts": 0.5, "pasted": -0.5,
	"cue dissent": 0.3, "unasked no": 1.5, "no and order": 1, "cue hesitation": 0.5, "cue denial": 1,
	"cue blame": 1.3, "cue challenge": 1, "cue restating": 1, "cue undoing": 1,
	"cue excess": 0.7, "cue anger": 1, "cue repeated": 1.5, "cue ban": 0.6, "cue contrast": 0.6, "cue custom": 0.5,
	"cue should":   0.3,
	"first assent": -0.7, "cue chore": -0.3, "reply concession": 1.2, "reply apology": 1.3, "reply noted": 0.5,
	"reply undoing": 0.7,
}}

var standingPrior = prior{firmness: 2, wordsFirm: 2,
	means: model.Linear{"bias": -2, "order": 0.3, "question": -0.3, "empty": -1}}

var linkPrior = prior{firmness: 50, means: model.Linear{"bias": -2.5}}

// The corpus has hardly a history that is very long or short, so what allows for those is settled.
var rankPrior = prior{
	firmness: 20, settled: []string{"rules", "chance", "short", "short standing", "short insistence", "short theme"},
	means: model.Linear{
		"bias": -0.3, "link": 1.5, "occasions": 0.5, "twice": -0.7, "rules": 0.3, "chance": -1,
		"short": 0.8, "short standing": 0.7, "short insistence": 1.2, "short theme": 5,
	},
}
