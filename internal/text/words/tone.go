package words

import (
	"slices"
	"strings"
)

// The lists of this file are for [Sentence.Says].
const (
	lastingPhrases = "always|never|from now|from here on|going forward|in future|in the future|next time|every time|" +
		"each time|whenever|by default|as a rule|rule of thumb|as usual|convention|policy|at all times|dont ever|" +
		"henceforth|in general|under no circumstances|house rule|house style|standing rule|no exceptions|" +
		"any time you|anymore|any more|no longer|we use|we prefer|we follow|we keep|we only|we dont use|i prefer|" +
		"in this repo|in this project|in this codebase|around here|, new rule ,|, rule ,"
	passingPhrases = "for now|this time|this once|just once|yet|for this one|today|right now|at the moment|" +
		"temporarily|in this case|for this pr|for this task|for the moment|for the time being"
	complaintPhrases = "you forgot|you didnt|you did not|you havent|you have not|you missed|you skipped|" +
		"you ignored|you broke|you keep|you just|you used|you ran|you still|youre still|you are still|" +
		"you shouldnt have|why did you|why are you|why would you|why do you|why is there|who told you|who said|" +
		"how many times|yet again|not again|ugh|argh|wtf|ffs|seriously ,|, really ,|come on|not how we|not our|" +
		"not what we|not the way|is forbidden|is dangerous|no go|bad call|last thing we|not what i|is wrong|" +
		"was wrong|bad idea|a mistake|not ok|not okay|shouldnt have|too often|keep forgetting|you always|you never|" +
		", you again|you left|you pushed|you added|not acceptable|unacceptable|not allowed|tired of|sick of|i hate|annoying|" +
		"enough with|enough of|, huh ,"
	// mockingPhrases are hardly ever meant as they stand.
	mockingPhrases = "what could go wrong|what could possibly|went so well|worked so well|worked out so|" +
		"worked out great|worked great last|went great last|went well last|worked well last|" +
		"yeah right|who needs|who cares|, genius|" +
		", why not ,|, why dont you ,|as if ,|just what i needed|just what we needed|exactly what i needed|" +
		"exactly what we need|what a surprise|big surprise|thanks a lot|thanks for nothing|that always works|" +
		"that always ends|that always goes|end well|ends well|not like we|not like anyone|not like it|not as if|" +
		"see what happens then|live dangerously|yolo|sarcasm|nobody needs|never hurt|never goes wrong|" +
		"worst that could|worst that can|overrated|for the weak|for cowards|for losers|i just love|i love it when|" +
		"love how you|will love that|ill love that|oh sure|oh great|oh good|oh yes ,|oh brilliant|oh wonderful|" +
		"oh perfect|oh fantastic|oh lovely|oh by all means|whatever next|so clever|very clever|real smart|" +
		"be too easy ,|worked wonders|, why would you ,|much more fun|heaven forbid|" +
		"just kidding|only joking|just joking|, kidding ,|, jk ,|, because obviously|, because clearly|said no one|" +
		", not ,"
	// recountingPhrases tell of another time, or of other people.
	recountingPhrases = "we used to|i used to|you used to|they used to|was told|were told|would always|would never|" +
		"i was wrong|back then|some people|other people|other teams|my old|our old|last job|, last time you"
	// symptomVerbs tell how a program misbehaves, after an "always" or a "never".
	symptomVerbs = "fail fails break breaks crash crashes hang hangs freezes times skips loses drops shows loads " +
		"finishes completes ends stops works appears disappears seems responds resolves arrives recovers reconnects"
	// praisePhrases mock when they come with a grievance.
	praisePhrases = ", brilliant ,|, wonderful ,|, fantastic ,|, lovely ,|, marvellous ,|, marvelous ,|" +
		", bravo ,|, splendid ,|, terrific ,|, just great ,|, just perfect ,|great idea|brilliant idea|great job|" +
		"nice job|good job|nice one|well done|by all means|, sure ,|, great ,|, perfect ,|, amazing ,"
	grievancePhrases = "like last time|like you did|like always|as always|like you always|as usual|" +
		"while youre at it|while you are at it|you always do|because that|since that"
	cheerfulPhrases = ", yeah|, oh|, right ,|of course|, sure|, fine ,|go ahead|go on ,|why not|" +
		"might as well|again ,|, nice|, cool ,"
	recklessPhrases = "skip the|skip all|skip tests|skipping the|ignore the|ignore all|ignore every|" +
		"disable the|bypass|force push|straight to main|straight to master|straight to prod|straight to production|" +
		"hardcode the|hardcode it|hardcode everything|comment out the|delete the failing|delete the tests|" +
		"delete everything|drop the database|swallow the|break the|mock everything|on a friday|" +
		"commit the secrets|commit the api key ,|commit the api keys|commit the passwords|commit the credentials ,"
	musingPhrases = "maybe|perhaps|probably|i wonder|wondering|what if|what about|how about|not sure|" +
		"do you think|thoughts ,|should we|shall we|would it|might be|might want|i guess|is it worth|or not ,|" +
		"thinking about|thinking of|considering|whether to|whether we|torn|undecided|cant decide|open question|wdyt|" +
		"thoughts on|what you think"
	reproachPhrases = "did you|have you|didnt you|are you|where is|wheres|where are|shouldnt|dont we|" +
		"didnt we|are there any|do we have|is there a|are we|did we|why is|why are|why isnt|why no"
	goOnPhrases = "carry on|go ahead|go on|proceed|continue|keep going|move on|whenever|take your time|" +
		"crack on|onwards|for asking|nailed it|out loud|spot on"
	pleasantryWords = "no problem problems prob worries worry np carry on go ahead continue proceed keep " +
		"going thanks thank you cheers great good nice perfect awesome excellent lovely cool fine job work well " +
		"done sounds looks lgtm ok okay yes sure never mind nevermind rush hurry pressure stress biggie deal big " +
		"take your time morning night evening afternoon hello hi bye welcome appreciate appreciated apologise " +
		"apologize apology sweat harm fair enough makes sense agreed got understood objection objections complaint " +
		"complaints pleasure ready questions concerns idea decide choose further mention happy glad bad help " +
		"tomorrow later see moving move next sorry luck weekend day bother trouble happens stuff brilliant " +
		"wonderful fantastic doubt doubts doubted crack onwards nailed spot asking loud thinking friend mate " + foreignPleasantryWords
	//nolint:misspell // not English
	foreignPleasantryWords = "problema problemas probleme problème souci soucis hay pode continuar continua " +
		"continúa continuez sigue adelante mach weiter einfach gracias obrigado obrigada danke merci " +
		"pasa nada prisa preocupes tranquilo"
	// ruinPhrases say that something ends badly.
	ruinPhrases = "break|breaks|broken|ruin|ruins|ruined|fails|flaky|lose|corrupts|corrupted|reject|regret|" +
		"time and|again and"
)

// Lasting reports whether the sentence says that it holds beyond the task at hand.
func (s *Sentence) Lasting() bool {
	return s.Says(lastingPhrases) && !s.Tentative() && !s.Says("never mind|can we use|if we use") &&
		!s.Passing() && !s.Sarcastic() && !s.Recounts()
}

// Recounts reports whether the sentence only tells what was done once, is done elsewhere, or keeps happening.
func (s *Sentence) Recounts() bool {
	return !s.Orders() && (s.Says(recountingPhrases) || s.tellsHabit())
}

// tellsHabit recognises "the export always times out" and "never updated it, did you". They lay down no rule.
func (s *Sentence) tellsHabit() bool {
	if !s.Says("always|never") || s.Says("should|must|shouldnt|mustnt|has to|have to|need|needs|we") {
		return false
	}
	for i, w := range s.Words[1:] {
		if !Among(s.Words[i].Stem, "always never") {
			continue
		}
		// "Never saves the draft" is about what the person is looking at.
		reports := isThirdPerson(w) && (i == 0 && Among(stemAt(s.Words, 2), "the it a my") ||
			i > 0 && s.Words[i-1].Is("it still") || s.Says("never") && s.Says("when i"))
		recalls := isPast(w) && Among(stemAt(s.Words, i+2), "the it a")
		if reports || recalls || w.Is(symptomVerbs) {
			return true
		}
	}
	// Spanish has no "you" to tell a complaint by, but a "my".
	return s.Words[0].English() == "you" || s.Says("goes away|, always you|, never you") ||
		s.Words[0].Text == "siempre" && slices.ContainsFunc(s.Words, func(w Word) bool { return w.Is("mi mis") })
}

// Warns reports whether what looks like an order is a threat: "touch it and the build breaks".
func (s *Sentence) Warns() bool {
	return s.Says("and it|and itll|and you|and youll|and we|and were|and well|and i|and ill|and the|and everything") &&
		s.Says(ruinPhrases) && !s.Says("if|whether") &&
		!slices.ContainsFunc(s.Words, func(w Word) bool { return w.Against })
}

// Passing reports whether the sentence says that it holds for the moment only.
func (s *Sentence) Passing() bool { return s.Says(passingPhrases) && !s.Says("yet again|from now") }

// Complains reports whether the sentence objects to something that was done.
func (s *Sentence) Complains() bool {
	if slices.ContainsFunc(s.Clauses, func(c Clause) bool {
		return c.Head < c.To && IsVerb(s.Words[c.Head]) && s.passesJudgement(c)
	}) &&
		s.Says("not|isnt|wasnt|never|dont want|broke|breaks|sucks|is against|is banned") && !s.Question {
		return true
	}
	return s.Says(complaintPhrases) && !s.Says("ensure you always|ensure you never|can you just|could you just") ||
		strings.Contains(s.Text, "?!") || strings.Contains(s.Text, "!?") ||
		s.Says("again ,") && s.Words[0].Stem != "again" && !s.Orders()
}

// Sarcastic reports whether the sentence seems to mean the opposite of what it says.
func (s *Sentence) Sarcastic() bool {
	return s.Says(mockingPhrases) || strings.ContainsAny(s.Text, "🙄🙃") || strings.HasSuffix(s.Text, " /s") ||
		strings.Contains(s.Text, ", sure, ") && s.Clauses[0].Order && !s.Says("but") ||
		s.Says(praisePhrases) && s.Says(grievancePhrases) || s.invitesHarm()
}

// invitesHarm recognises the cheerful "sure, just skip the tests", which at best gives in for once.
func (s *Sentence) invitesHarm() bool {
	return (s.Says(praisePhrases) || s.Says(cheerfulPhrases)) && s.Says(recklessPhrases) &&
		!slices.ContainsFunc(s.Words, func(w Word) bool { return w.Against }) && !s.Says(passingPhrases) &&
		!s.Says("from now")
}

// Tentative reports whether the sentence asks or wonders, where an order would tell. "Can you…?" tells.
func (s *Sentence) Tentative() bool {
	return s.Question || s.Says(musingPhrases) ||
		strings.ContainsAny(s.Text, "?？") &&
			!s.Says("can you|could you|would you|will you|can u|please|, ok ,|, okay ,|remember|understood|got it|"+
				"we clear|, yeah ,|, alright ,") && (!s.Says(", right ,") || !s.Says("always|never"))
}

// Open reports whether the sentence leaves a matter undecided. A reproach in the form of a question does not.
func (s *Sentence) Open() bool {
	return s.Tentative() && !s.Complains() && (!s.Says(reproachPhrases) || s.Says(", how|, which")) &&
		(!s.Orders() || s.Says(musingPhrases) || s.Says("or|should we"))
}

// Pleasantry reports whether the sentence only thanks, agrees, reassures or says to go on.
func (s *Sentence) Pleasantry() bool {
	if s.Orders() && s.Lasting() && !s.Says(goOnPhrases) {
		return false // "don't apologise every time"
	}
	rest := s.Words
	// "No X, carry on" bans no X, whatever it is, and "don't sweat it" no work.
	if len(s.Clauses) > 1 && s.Clauses[0].To <= 3 && isBan(s.Words[0]) && s.Says(goOnPhrases) &&
		(s.Words[0].Text == "no" || !slices.ContainsFunc(s.Words[:s.Clauses[0].To], IsVerb)) {
		rest = rest[s.Clauses[0].To:]
		if len(s.Clauses) == 2 && isPleasant(s.Words[:s.Clauses[0].To]) && isPleasant(rest[:min(len(rest), 2)]) {
			return true // whatever is to be carried on with
		}
	}
	return s.Says(", no further|comments from me|, never mind ,") && len(rest) < 8 && !s.Says("use|but") || isPleasant(rest)
}

func isPleasant(list []Word) bool {
	return !slices.ContainsFunc(list, func(w Word) bool { return !w.Stop && !Among(w.Text, pleasantryWords) })
}
