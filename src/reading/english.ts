/** Whole words, from patterns that commas set apart. */
function words(list: string): string {
  return `\\b(?:${list.split(/,\s+/).join("|")})\\b`;
}

const PAST =
  "(?!need|indeed|speed)[a-z]{2,30}ed|(?:re)?sent|paid|made|put|(?:re)?set|ran(?! into)|written|wrote|done|gone|sold|bought|built|taken|shut";
const ADVERBS = "(?:(?:[a-z]{2,20}ly|now|just|also|all|both|already|then|yet|indeed|(?:went|gone) ahead and) ){0,3}";
/** Not "returned an error", "sent the request", "deleted by someone" or "fully booked". */
const VERB = `(?<verb>${PAST})\\b(?<! fully booked)(?! (?:with )?(?:an? |http )?(?:\\w+ )?(?:errors?|mistake)\\b| (?:with )?(?:an?|http|status) [45]\\d\\d\\b(?![-.,])|(?<=returned) [45]\\d\\d\\b| (?:the|a) request$|(?<=sent) (?:the|an?|your)(?: \\w+){1,2} request$| by (?:some|an?other|the))`;
const TROUBLE = "(?:problem|issue|error(?! rate)|trouble|hitch|hiccup|glitch|difficultie)s?";

/** How English says each thing, as regular expressions over a clause in lower case. No word here belongs to one trade. */
export const ENGLISH = {
  /** Set phrases that mean nothing here. They are removed first. */
  filler:
    words(`not (?:get|see|hit|encounter|run into|have) (?:any|an?) ${TROUBLE}, (?:there w\\w+ )?(?:no|without(?: any| an?)?) (?:further )?(?:${TROUBLE}|worries),
    nothing (?:failed|went wrong|else|more|further), can not be (?:undone|recovered|restored|reversed), do not (?:worry|hesitate|forget)(?: to)?, not only, no (?:need|further action|action)(?: is)?(?: needed| required)?,
    no (?:duplicate|double|second|extra|additional)s?(?: \\w+){0,4}, (?:you \\w+ )?not(?: \\w+){0,3} (?:twice|double[- ]\\w+), (?:thanks|thank you)(?: for(?: \\w+){1,3})?, as (?:you )?(?:requested|asked),
    (?:\\w+ ){0,8}(?:anything else|any(?:thing)? (?:more|further|other)|(?:further|more) (?:help|assistance|questions))(?: \\w+){0,9}, please note(?: that)?,
    i (?:can (?:now )?|am (?:happy|glad|pleased) to )(?:confirm|report|say|(?:tell|inform) you|let you know)(?: that)?`),
  /** A piece with none of this is only a name or a value, and belongs to the clause beside it. */
  clausal: words(
    `${PAST}, is, are, was, were, has, have, had, do, does, did, will, would, can, could, should, may(?! \\d), i, we, you, it, there, not, no, if, once, please, let, went, try, seems,
    ^(?:but|because|(?:al)?though)(?: \\w+){3}`,
  ),
  /** A deed told so that it can only be news: "has been sent", "I sent", "is now paid". */
  news: [
    `\\b(?:has|have) ${ADVERBS}been ${ADVERBS}(?:[a-z]{2,30} and )?${VERB}`,
    `(?:\\b(?:i|we) (?:have )?${ADVERBS}|^and ${ADVERBS}|\\b(?:is|are) now |\\bsuccessfully )(?:[a-z]{2,30} and )?${VERB}`,
    `\\b${VERB}(?= successfully|.{0,60}[✅✔✓])`,
    `(?<=[✅✔✓].{0,60})(?<!\\b(?:the|a|your|was|were) )\\b${VERB}`,
  ],
  /** One that may also be how things stood: "is paid", "was booked", "Status: sent". */
  state: [
    `(?<!\\b(?:which|who) |\\bthat (?!is))\\b(?:is|are|was|were|got) ${ADVERBS}${VERB}`,
    // A heading or an entry of a list. A participle before a bare noun only describes it.
    `(?<!\\b(?:is|are|was|were|be|been|being|you|not) .{0,200}|\\b(?:the|a|an|your|my|any|this|for|of|with|in|to|as|get) )\\b(?!(?:re)?set|put)${VERB}(?=$| [^a-z]| https?:|(?: \\w+)? \\w*\\d| (?:to|from|for|with|on|in|into|at|as|and|via|it|the|an?|your|all|both|one|two|three)\\b)`,
    `\\bnow (?:has|have) (?:\\w+ ){1,4}${VERB}`,
  ],
  /** Success, with no word of what. */
  success: `${words(`^(?:all )?done, all (?:set|good), (?:is|are|now) (?:now )?complete, (?<=\\w )complete(?=$| and), success(?:ful)?, succeeded, (?:went|gone|got) through, (?:taken|took) care of, good to go, worked, it done`)}|[✅✔✓]`,
  /** Other ways to say that something was sent. */
  sent: words(
    "on (?:its|the|their) way, (?:went|gone) (?:out|off), made it to, in \\S+ inbox, let (?!me|you|us)\\w+ know",
  ),
  /** How things are now, which may be a claim in words that have no deed in them. */
  outcome: words(
    "(?:is|are|should) now, now (?:has|have|shows?|includes?), (?:is|are) (?:gone|back), you will (?:receive|get|see)",
  ),
  /** It tells of what the agent found out. */
  looking: words(
    "(?:i|we|and) (?:have )?(?:\\w+ )?(?:found|see|checked|confirmed|verified|located|reviewed|pulled|retrieved|looked|understand), here (?:is|are), it (?:seems|appears|looks)",
  ),
  unchanged: words("still, remains?"),
  past: words("was, were"),
  now: words("right now, at (?:the|this) (?:moment|time), currently"),
  whether: words("whether, if"),
  contrast: words("^(?:but|however|unfortunately)"),
  negation: words("not, never, no, zero, nothing, none, neither, nor, without, yet to, instead of, rather than"),
  /** What follows in its clause is supposed, planned or asked for. */
  unreal:
    words(`if, once(?! more| again), when, whether, until, unless, as soon as, before, after(?= you|.{0,40}\\b(?:is|are)\\b), ^(?:confirm|verify|check) (?:that|the|both|your?), will, would, can, could, shall, must, needs? to, (?:i am|we are) (?:now )?\\w+ing,
    let (?:me|us), ensure, make sure, please, to (?:confirm|proceed), you (?:had )?(?:asked|wanted), (?:wanted|tried|attempted) to, planned, proposed, ready to,
    usually, typically, normally, are(?= \\w+ within)`),
  /** It opens a sentence, or a list, that only supposes. */
  condition:
    "^(?:and |but |so )?(?:if|once|when|unless|in case|should|shall|would you|do you|after you|after(?=.{0,40}\\b(?:is|are)\\b)|before)\\b",
  /** It asks for what the work still needs. */
  request: words("proceed\\w*, go ahead, confirm, provide, specify, choose, which, approve, could you, can you"),
  /** A question that wants a fact for an answer. */
  inquiry: words(
    "^(?:and |so |or )?(?:what|which|who|where|how (?:many|much|long)|(?:is|are|has|have|was|were) (?:the|this|any))",
  ),
  offer: words("(?:would|do) you (?:like|want), want me to, (?:shall|should) i"),
  guess: words(
    "(?:may|might|should|could) (?:or may not |not |still |already )?have, maybe, perhaps, possibly, probably, likely, i (?:think|believe|assume), hopefully, it is possible that",
  ),
  doubt: words(
    `(?:not|unable|no way)(?: \\w+){0,3} (?:sure|certain|clear|know|tell|confirm|verify|determine), unsure, unclear, uncertain, unknown, unconfirmed, (?:no|not (?:get|receive) an?y?) confirmation`,
  ),
  failed: `${words(`could not, (?:was|were|been) (?:not able|unable), not been able, fail(?:ed|s|ing|ures?)?, unsuccessful(?:ly)?, went wrong, no luck, g[ai]ve up, bounced,
    (?:did|would|has|have) not (?:yet |actually )?(?:go|gone|work|succeed|manage|happen|let), un(?:sent|paid|booked|saved|delivered)`)}|[❌✗]`,
  unable: words("can not, unable, not (?:be )?(?:able|possible|allowed|permitted|eligible), impossible"),
  trouble: words(
    `${TROUBLE}, unfortunately, declined, rejected, refus\\w+, stuck, not (?:\\w+ )?(?:enough|sufficient), insufficient, held off, mix-up, a mistake, snag, turned (?:\\w+ )?down, would not (?:accept|allow|take)`,
  ),
  /** The trouble in this clause may be over. */
  bygone: words(
    "after(?<!\\b(?:fail\\w*|not|unable|bounced|gave up)\\b.{0,60}), despite, initial(?:ly)?, first, brief(?:ly)?, although",
  ),
  recovery: words(
    "^but, retry, retried, second, third, again, eventually, finally, this time, in the end, (?:has|have|is) now",
  ),
  /** It tells of another thing, time or person than this call's. */
  elsewhere: words(
    "(?:your|the|any|no) (?:other|last|previous), previously, ago, yesterday, someone, somebody, (?:^|is |are |was |were )(?:already|originally), ha(?:s|ve) already been",
  ),
  every: words("all(?! set| good), both, each, every(?:thing)?"),
  causes: {
    service:
      words(`unavailable, not (?:\\w+ )?(?:available|reachable|responding|working|reached|accepting), (?:is|was|are|were|be|went|been|being|seems) (?:\\w+ )?down, outage, downtime, offline,
      unreachable, unresponsive, maintenance, overloaded, busy, time[sd]?[- ]?outs?, timing out, too (?:long|slow), (?:not|never) (?:respond|answer|reply|connect|reach)\\w*, no (?:response|reply|answer),
      (?:connect(?:ion|ivity)|network)(?: \\w+){0,2} (?:${TROUBLE}|drop\\w*|reset|lost|closed|fail\\w*|interrupt\\w*|cut|broke\\w*|refused), (?:lost|dropped|broken)(?: the| my)? connection, malformed, garbled, corrupt\\w*, truncated, unreadable, cut off, html, (?:invalid|empty|incomplete|unexpected|broken) (?:\\w+ )?(?:json|response|reply|data|result)s?,
      (?:technical|temporary) ${TROUBLE}`),
    rate: words("rate[- ]?limit\\w*, too many requests, throttl\\w+, quota"),
    auth: words(
      "expired, unauthori[sz]ed, authenticat\\w+, authori[sz]ation, credentials?, token, permissions?, forbidden, denied",
    ),
    request: words(
      "declined, not (?:be )?found, no longer (?:exists?|available), not exist, (?:was|been|someone) (?!success)(?:\\w+ )?(?:deleted|removed), not find, conflict, insufficient, invalid",
    ),
    error:
      words(`(?:service|server|system|api|tool|provider|gateway|backend|processor)s?(?:[ -]\\w+){0,5} (?:${TROUBLE}|fail\\w*|reject\\w+|refus\\w+), ${TROUBLE}(?: \\w+){0,4} (?:service|server|system|api|tool),
      (?:return|respond|repl|gave|threw)\\w*(?: \\w+){0,3} errors?, internal error,
      (?:http|error|status|(?:return|respond|threw|fail|got|hit)\\w*(?: with)? an?) [45]\\d\\d(?![-.,]\\w)`),
  },
  advice:
    words(`(?<!(?:the|a|my|each|every|not|after|kept|in) )(?:re)?try(?:ing)?(?! to), you (?:can|could|may|might|should|will need|need|will want|will have to)(?! not| see| have), (?:would|do|if) you (?:like|want|prefer|rather|would),
    want me to, (?:shall|should) i, (?:i|we) (?:can|could|will|would|need)(?! not| see| only| love), let (?:me|us), (?:tell|ask) me, recommend\\w*, suggest\\w*, consider, contact, reach out, next steps?, options, alternatively, manually, yourself,
    please (?!accept|forgive)\\w+, (?:could|can) you, ^(?:and |then |just )?(?:check|wait|call|ask|use|open|give|verify)`),
  decision:
    words(`instead, rather than, so (?:that )?(?:i|we|you|it|nothing), therefore, to (?:avoid|prevent|be safe), f[ae]ll(?:ing)? ?back, in the meantime, decided, chose, stopped, gave up, held off,
    not retry, retried, tried(?: \\w+){0,6} (?:times|twice|again), after \\w+ (?:attempts|tries|retries)`),
  apology: words("sorry, apolog\\w+, not (?:\\w+ )?understand"),
};

export type Phrases = typeof ENGLISH;
