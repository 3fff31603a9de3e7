package words

import (
	"strings"
	"sync"
)

const (
	// fillerWords may stand between the start of a clause and the verb of an order.
	fillerWords = `ok okay k yes yeah yea yep yup no nope nah so and but also then now just please pls plz can could
		would will you we u lets let us should need needs have has got to i id ill want wanna like ensure remember go
		ahead always first maybe perhaps think actually finally next lastly must hmm hm ah oh um well hey hi great
		good nice cool perfect awesome thanks thank sorry wait alright right btw again really probably definitely only
		still kindly instead important note additionally afterwards help me gonna simply quickly carefully properly
		manually sure`

	fillerPhrases = `from now on, going forward, in future, in the future, next time, in general, as a rule, as
		usual, as always, by the way, feel free, for the last time, once again, this time, for now, new rule`

	verbWords = `add address adjust align amend analyse analyze annotate answer append apply archive ask assert
		assign assume attach audit automate await babysit base be benchmark branch break bring build bump cache call
		cancel capture cast catch change check checkout cherry choose cite clarify clean cleanup clear clone close
		collect combine comment commit compare compile complete configure confirm connect consider consolidate consult
		continue convert copy correct cover create cut debug declare dedupe default defer define delegate delete
		deploy deprecate describe design diagnose dig disable discard discuss dispatch display document double
		download draft drop dump edit embed emit enable enforce escape evaluate examine exclude execute expand explain
		explore export expose extend extract fastforward favor favour fetch figure file fill filter find finish fix
		flag focus fold follow force fork format gather generate get give grab grep group guard handle hardcode hide
		highlight identify ignore implement import improve include increase indent inject inline insert inspect
		install integrate interview investigate invoke iterate keep kick kill label land launch leave limit link lint
		list load log look loop maintain make mark match measure mention merge migrate mirror mock modify monitor move
		minimise minimize recompile reformat retest cap spell hash encrypt sanitise sanitize redact round promote tear
		name note notify omit open optimise optimize organize output parse pass paste patch pause perform pick pin
		ping place plan point poll post prefer prefix prepare present preserve prevent print prioritize proceed
		produce profile propose prove provide prune publish pull push put query queue quote raise re reach read rebase
		rebuild recheck record redeploy redo reduce refactor refer reference refresh regenerate reinstall release
		reload rely remove rename render reopen repeat replace reply report reproduce request require rerun research
		reset resolve respect respond restart restore resume retry return reuse revert review revise rewrite rollback
		run save scan scope search see seed select send separate set setup share ship shorten show sign simplify skip
		sort source spawn speak specify spin split squash ssh stage start stash state stay stick stop store strip stub
		submit suggest summarise summarize support swap switch sync tag take talk target tell test throw tidy touch
		trace track translate treat triage trigger trim trust try turn type typecheck undo uninstall update upgrade
		upload use validate verify view wait walk warn watch wire work wrap write usa usar utilise benutze verwende
		ejecuta lance crea erstelle elimina borra supprime actualiza agrega ajoute arregla
		corrige verifica verifique revisa responde antworte utiliza utilisez nutze roda executa escribe
		schreib schreibe cria haz faz fais mach mache mantenha garde behalte compila quita apague
		entferne atualiza aktualisiere adiciona behebe korrigiere cambia modifica comprueba confira
		responda contesta reutiliza reutilize simplifica simplifique simplifie vereinfache despliega instala instale
		installe installiere reinicia reinicie implementa implemente implementiere explica explique pregunta pergunte
		frag leia lis revierte deshaz reverta annule ` + portugueseVerbs

	// portugueseVerbs also show the language, in which "no" is no denial. Spanish shares a few.
	portugueseVerbs = `adicione coloque mostre imprima crie altere mude troque salve rode escreva ajuste corrija remova
		atualize faça inclua veja deixe ponha insira exiba renomeie retorne gere acrescente substitua arrume conserte
		adiciona coloca mostra muda troca deixa exponha apague tire bota explique importe defina`

	// notAfterVerbWords show that "test" or "build" was a noun, or "not" no ban.
	notAfterVerbWords = `is are was were has have had does doesnt did didnt isnt arent conflicts fail fails failed
		failing failure failures passes passed passing broke broken looks seems still works error errors says shows
		sure know think understand see worry yet really quite finished succeeded ready green ok okay went worked took
		always never keeps`

	askingWords  = `why what whats how where which who is are was were does did do isnt arent any`
	blamedWords  = `used added wrote created edited pushed committed mocked hardcoded installed imported keep`
	meansWords   = `use via spawn invoke follow refer consult prefer`
	removalWords = `delete drop strip skip omit ditch purge eliminate fewer less unnecessary excessive redundant
		useless hate dislike`
)

type wordLists struct {
	fillerPhrases                               map[string][][]string // by first word
	filler, verbs, notAfterVerb, asking, blamed map[string]bool       // by spelling
	verbStems, removal, means                   map[string]bool       // by stem
}

var lists = sync.OnceValue(func() *wordLists {
	phrases := map[string][][]string{}
	for phrase := range strings.SplitSeq(fillerPhrases, ",") {
		fields := strings.Fields(phrase)
		phrases[fields[0]] = append(phrases[fields[0]], fields)
	}
	return &wordLists{
		fillerPhrases: phrases,
		filler:        spellings(fillerWords), verbs: spellings(verbWords),
		notAfterVerb: spellings(notAfterVerbWords), asking: spellings(askingWords), blamed: spellings(blamedWords),
		verbStems: stems(verbWords), removal: stems(removalWords), means: stems(meansWords),
	}
})

func spellings(list string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(list) {
		set[word] = true
	}
	return set
}

func stems(list string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(list) {
		set[Parse(word)[0].Stem] = true
	}
	return set
}
