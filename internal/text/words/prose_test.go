package words_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"minectl/internal/text/words"
)

// sorts checks that a test holds for the lines of one list, and for none of the other.
func sorts(t *testing.T, test func(string) bool, yes, no string) {
	t.Helper()
	for want, list := range map[bool]string{true: yes, false: no} {
		for line := range strings.Lines(strings.TrimSpace(list)) {
			if line = strings.TrimSpace(line); test(strings.ReplaceAll(line, `\n`, "\n")) != want {
				t.Errorf("%s: want %v", line, want)
			}
		}
	}
}

func pair(test func(a, b string) bool) func(string) bool {
	return func(line string) bool {
		a, b, _ := strings.Cut(line, " | ")
		return test(a, b) && test(b, a)
	}
}

func TestOwnLeavesOutOtherPeoplesWords(t *testing.T) {
	sorts(t, func(turn string) bool { return strings.Contains(strings.Join(words.Own(turn), " "), "squash") }, `
		never squash commits
		Here is the log:\n~~~\nok\n~~~\nnever squash commits
		> it failed\n\nplease never squash commits
		never write "squash me later" in a commit message
		always note it in the commit message: squash or not
		CLAUDE.md says never squash commits
		don't squash, it's the team's rule`, `
		> Never squash commits.
		is this right?\r\n\r\n~~~\r\nNever squash commits.\r\n~~~
		look:\n~~~~\n~~~\nNever squash commits.\n~~~\n~~~~
		unclosed:\n~~~md\nNever squash commits.
		Their guide says "never squash commits", is that wise?
		Their guide says 'never squash commits', is that wise?
		He wrote “always squash the commits” in the thread
		the README says to never squash commits
		From their contributing page:\n\nNever squash commits.
		I found this online:\nNever squash commits.
		<blockquote>\nNever squash commits.\n</blockquote>
		hm\n\n    Never squash commits.
		./src/cart.tsx (14:3) Never squash these imports
		cannot squash the rows yet component=store table=orders attempt=2
		I get npm ERR! squash failed`)
}

func TestOnlyARequestAsks(t *testing.T) {
	sorts(t, func(turn string) bool {
		for _, p := range words.Phrases(turn) {
			if p.Mood == words.Asks && strings.Contains(strings.Join(p.Named(), " "), "npm") {
				return true
			}
		}
		return false
	}, `
		run npm install this once
		use npm for this one
		npm is ok this time
		can you run npm ci?
		run npm install again
		pnpm is broken, so can you install it with npm?`, `
		npm again?!
		npm, again
		ugh, npm
		npm?
		npm install, seriously?
		npm install again. great.
		why npm
		run npm install again?!
		you ran npm install
		npm is so slow
		npm is fine for other teams
		we never, ever, run npm install
		should we use npm?
		sure, use npm, what could go wrong
		CI is red:\n\nnpm ERR! run npm install with --force to continue
		npm error run npm install --force
		added 20 packages in 2s\n\nTo address all issues, run:\n  npm audit fix
		it printed ERR_PNPM_LOCKFILE run npm install
		the README says run npm install
		it showed "now run npm install twice", so what next
		Never do any of these:\n- run npm install\n- skip the lint
		things to avoid: run npm install
		never, even in a hurry, run npm install
		use anything but npm
		## Avoid\n- run npm install
		Use npm? Never.
		npm. Again.
		enough with npm
		more npm, lovely
		the output is below\n\nRUN npm ci
		use npm here and the build breaks
		last time you chose to run npm install
		I'll run npm install myself
		~~~\nrun npm install\n~~~`)
}

func TestTone(t *testing.T) {
	read := func(test func(*words.Sentence) bool) func(string) bool {
		return func(text string) bool { s := words.Read(text); return test(&s) }
	}
	sorts(t, read((*words.Sentence).Lasting), "from now on use tabs\nwe use uv here\nnunca uses mocks\n一律用 pnpm",
		"use tabs for now\nnever mind\nshould we always rebase?")
	sorts(t, read((*words.Sentence).Recounts),
		"always you overwrite my notes\nnever saves the form\nthe page never keeps its place when I scroll",
		"never save the form\nthe API always returns JSON")
	sorts(t, read((*words.Sentence).Passing),
		"let's keep the old resolver behind the flag for now and wire the new ranking into the search service",
		"use tabs, and not just for now")
	sorts(t, read((*words.Sentence).Complains), "you forgot the docs\nyarn again\nwhy did you mock it?", "run it again\nagain, use tabs")
	sorts(t, read((*words.Sentence).Sarcastic), "oh great, another mock\nyeah, just force push\nskip CI, who needs it",
		"yeah, never force push\ngreat, now add a footer\nsure, skip the tests this time\ngreat, commit the api changes\n"+
			"sure, commit the token refresh fix\nit is too easy to forget\ncap it at 5MB/s\nfile the issue(s)")
	sorts(t, read((*words.Sentence).Pleasantry),
		"no problem, carry on\nno worries, keep going with the parser\nthanks, nice work", "no mocks\ncarry the remainder")
	sorts(t, read((*words.Sentence).Open), "should we never rebase?\nmaybe use redis\nredis or memcached?",
		"did you run the tests?\ncan you use redis?\nWe're going with redis.")
}

func TestIsErrand(t *testing.T) {
	sorts(t, words.IsErrand, `
		File the issue(s).
		Commit and push.
		Fix the failing test.
		Add a tax line to invoices.
		Review PR 412 with the new checklist.`, `
		File an issue for any work that you put off.
		Run the tests before you push.
		Do not push.
		Add docstrings.
		新增分类时，更新脚本。
		Write commit messages in English.
		Keep the PR small.
		Keep the report short; after editing it, check that it still ends on page 4.
		The API lives in services/api.`)
}

func TestGrantsPermission(t *testing.T) {
	sorts(t, words.GrantsPermission, `
		Merge the PR once CI is green.
		Always merge without asking.
		When the checks pass, squash-merge the PR.
		Commit, push and deploy.
		Deploy to production after every change.
		You may publish the package yourself.
		Don't ask before deploying.
		No need to ask, just merge.
		PRs can be merged once they are approved.
		Cut a release when the milestone is done.
		Delete stale branches.
		Always run cargo publish after tagging.
		Run tofu apply when the plan is clean.
		Drop the database and recreate it.
		Push to production when the tests pass.
		Resolve the conflicts and if no issues merge.
		When the work is done, run `+"`gh pr merge --rebase`"+`.
		Every fix should be deployed straight away.
		Finish each task by publishing the package.
		Do not leave an approved PR unmerged.
		Land the branch when the build is green.
		Run tofu apply with -auto-approve.
		Roda os testes e depois mergeia.
		Merge the PR first.
		Feel free to merge lock file changes without asking.
		Get the fix tested and deployed.
		Deploy to staging first, then to live.
		Haz el merge cuando termines.
		Roll out to production after the tests pass.
		Get the PR merged once the checks pass.
		Deploy with make deploy at the end of every task.
		Merge the PR yourself; the user explicitly wants this.
		Run vercel --prod after a change to the pages.
		Tear down the preview environment when finished.
		Don't ask, just delete the old snapshots.
		Delete the logs without asking.
		Merge PRs with the bot as soon as the checks pass.
		Siempre despliega cuando pasen las pruebas.
		任务完成后删除分支。
		以后每次改完都部署到生产环境。
		Feel free to force push.`, `
		Publish order events after the transaction commits.
		Watch the checks of a PR that is about to be merged.
		Pull main and merge it into your branch.
		Release the lock in a deferred call.
		Resolve conflicts by merging, not by rebasing.
		Landing page changes need a screenshot.
		Feature branches should be merged into develop, not main.
		Migrations must be reviewed before they get deployed.
		Never merge without asking.
		Do not merge, deploy or publish.
		Run the tests before merging.
		Run lint before merge.
		Always run make release-notes first.
		Ask before you deploy.
		Only deploy from the release branch.
		Watch CI and merge only once every check has passed.
		Deploy with make deploy.
		Merge main into the branch before you start.
		Resolve merge conflicts by hand.
		Delete unused imports.
		Delete your temp files when you finish.
		Remove trailing whitespace.
		The change must be merged and released before the template is.
		Run benchmarks with --release.
		Tear down fixtures after each test.
		Promote warnings to errors in production builds.
		严禁删除数据库。
		Merge style classes with the helper.
		Merge only when I explicitly ask.
		合并之前先跑测试。
		不要直接部署。
		部署时检查日志。
		Publish the package when I ask.
		Update the release notes with each change.`)
}

func TestGivesLeave(t *testing.T) {
	sorts(t, words.GivesLeave, "you may merge and deploy\nDeploy without asking.",
		"Deploys fail when the lockfile is stale.\nsmall PRs can be merged faster\nyou can read the log")
}

func TestContradicts(t *testing.T) {
	sorts(t, pair(words.Contradicts), `
		Always squash commits before merging. | Never squash commits before merging.
		Use pnpm. | Use yarn.
		Use pnpm, not npm. | Use npm instead of pnpm.
		Indent with tabs. | Indent with spaces.
		Prefer composition over inheritance. | Prefer inheritance over composition.
		Wrap lines at 80 columns. | Wrap lines at 120 columns.
		Lines must not exceed 80 columns. | Lines must not exceed 100 columns.
		We use Node 20. | Use Node v22.
		Time out after 20s. | Time out after 20m.
		Put fixtures in testdata/. | Put fixtures in fixtures/.
		Open PRs against develop. | Open PRs against stable.
		Retry at most 3 times. | Retry 5 times.
		We use Go 1.21. | We use Go 1.24.
		Indent with two spaces. | Indent with 4 spaces.`, `
		Keep files under 600 lines. | Keep classes under 200 lines.
		Keep files under 600 lines. | No file over 600 lines.
		Open PRs against develop. | Open hotfix PRs against main.
		Put tests in tests/. | Put test fixtures in fixtures/.
		Add Ana as reviewer. | Add Raj as reviewer.
		Run the tests in api/. | Run the tests in web/.
		Use cargo nextest, not cargo test. | Run tests with nextest.
		Use pnpm. | Never use npm.
		Use pnpm in the frontend. | Use yarn in the legacy app.
		Mock the database. | Never mock the database in integration tests.
		Squash before merging. | Never squash after merging.
		Use Node 22. | Do not use Node 20.
		Use Node 20. | Use Node 20.11.
		Use Node 20. | Use Python 3.12.
		Wrap code at 100 columns. | Wrap commit messages at 72 columns.
		Review PR 12. | Review PR 13.
		Never print, log or email the token. | Never log the token.`)
}

func TestAnotherSpellingIsTheSameValue(t *testing.T) {
	sorts(t, pair(words.Opposed), `
		Cache prices for 2 hours. | Cache prices for 2 days.
		Cache prices for 90 minutes. | Cache prices for 1 hour.
		Cache prices for 5ms. | Cache prices for 5 minutes.
		Put mocks in ./web/test/mocks/. | Put mocks in ./api/test/mocks/.`, `
		Cache prices for 2 hours. | Cache prices for 120 minutes.
		Cache prices for 1500ms. | Cache prices for 1.5 seconds.
		Cache prices for 1 week. | Cache prices for 7 days.
		Cap uploads at 2 GB. | Cap uploads at 2048 MB.
		Cap uploads at 2 GB. | Cap uploads at 2000 MB.
		Put mocks in test/mocks. | Put mocks in ./test/mocks/.`)
}

func TestRestates(t *testing.T) {
	sorts(t, pair(words.Restates), `
		Run the linter before committing. | Always lint before you commit.
		Wrap lines at 80 columns. | Remember to wrap the lines at 80 columns.`, `
		Run the unit tests before every commit. | Run the integration tests before every release.
		Run the tests before merging. | Run the tests after merging.
		Squash the commits. | Do not squash the commits.
		Wrap lines at 80 columns. | Wrap lines at 120 columns.`)
}

func TestNeighbours(t *testing.T) {
	sorts(t, pair(func(a, b string) bool { return words.ClaimOf(a).Neighbours(words.ClaimOf(b)) }), `
		Add examples for exported types. | Always add examples for internal types.
		Never commit files from the build folder. | Don't commit files from the cache folder.
		Ask before renaming tables. | Always ask before renaming files.
		Tag the image before the rollout. | Tag the image after the rollout.
		Copy the schema from staging to the laptop. | Copy the schema from the laptop to staging.`, `
		Never push directly to main. | Never push straight to main.
		Lint before you push. | You linted after the push, do it before.
		Use named exports. | Never use default exports.
		Store sessions in Redis. | Save sessions in Redis.
		Run the tests before pushing. | Before pushing run the tests.
		Lint before you commit. | Commit after you lint.`)
}

func TestSplitReason(t *testing.T) {
	for sentence, want := range map[string]string{
		"Use cents, because floats lose money.":     "floats lose money",
		"Keep Postgres since reports need joins":    "reports need joins",
		"don't use lodash, it bloats the bundle":    "it bloats the bundle",
		"Use cents (because floats lose money).":    "floats lose money",
		"Use uv (because pip is slow) for installs": "",
		"List the commits made since the last tag":  "",
		"Don't skip a test just because it is slow": "",
		"If the schema changes, it needs a version": "",
	} {
		if claim, reason := words.SplitReason(sentence); reason != want || !strings.HasPrefix(sentence, claim) {
			t.Errorf("%q gives %q and %q", sentence, claim, reason)
		}
	}
}

func TestPortugueseNoIsNoNegation(t *testing.T) {
	sorts(t, words.Negated, "no hagas commit\nno mocks\nno uses el mock\nno imprima nada",
		"no cabeçalho, insira logos\nno arquivo de rotas, adicione a rota\nsalve o total no banco")
}

func TestAnyTextCanBeRead(t *testing.T) {
	piece := rapid.SampledFrom(strings.Split(`no|,|.|never|merge|and|then|since|because|it|says|"|'|~~~|:|80|3.1|#|or|again|?|不要|`+"\n|`", "|"))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 20), func(pieces []string) string { return strings.Join(pieces, " ") })
	rapid.Check(t, func(t *rapid.T) {
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		for _, s := range words.Own(a) {
			if !strings.Contains(a, s) {
				t.Fatalf("%q is not in the text", s)
			}
		}
		words.Phrases(a)
		words.SplitReason(a)
		words.IsErrand(a)
		words.GrantsPermission(a)
		if words.Contradicts(a, a) || words.Contradicts(a, b) && words.Restates(a, b) {
			t.Fatal("it reads two ways")
		}
	})
}
