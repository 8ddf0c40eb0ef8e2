import type { Lexicon } from "./lexicon.js";

/** Whole words, from patterns that commas set apart. */
function words(list: string): string[] {
  return list.split(/,\s+/).map((pattern) => `\\b(?:${pattern.trim()})\\b`);
}

/** A participle as a verb: not "the sent folder", "deleted by someone", "fully booked" or "I sent the request". */
function happened(list: string): string[] {
  const before = "(?<!\\b(?:the|a|an|your|my|their|any|its|this|still|fully|being|be|is already|was already) )";
  const after = "(?! by (?:some|an?other|a different)| (?:the|a|your) (?:\\w+ )?request| back| (?:folder|items))";
  return words(list).map((pattern) => before + pattern + after);
}

const TROUBLE = "(?:problem|issue|error|trouble|worrie|hitch|failure|incident|hiccup|conflict)s?";
const SERVICE = "(?:service|server|system|api|tool|provider|gateway|backend|platform|endpoint|processor)s?";

export const ENGLISH: Lexicon = {
  filler:
    words(`not (?:get|see|hit|encounter|run into|have) (?:any|an?) ${TROUBLE}, (?:there w\\w+ )?(?:no|without(?: any| an?)?|not an?) (?:further )?${TROUBLE},
    nothing (?:failed|went wrong), can not be (?:undone|recovered|restored|reversed), i will (?:let you know|keep you posted), do not (?:worry|hesitate|forget)(?: to)?, not only, no (?:need|further action|action)(?: is)?(?: needed| required)?,
    no (?:duplicate|double|second|extra)s?(?: \\w+){0,4}, (?:you \\w+ )?not(?: \\w+){0,3} (?:twice|double[- ]\\w+), nothing (?:else|more|further),
    (?:let me know|feel free to \\w+(?: out)?) if (?:you (?:need|have|would like)|there is|i can help(?: with)?) (?:any|more|further|other)\\w*(?: \\w+){0,6},
    (?:is there )?anything else(?: \\w+){0,6}, (?:thanks|thank you) for(?: \\w+){1,3}`),
  mentions: {
    send: words(
      "(?:re)?send\\w*, (?:un)?sent, e?-?mail\\w*, deliver\\w*, forward\\w*, notif\\w+, messag\\w+, post, reply, share\\w*, invit\\w+, publish\\w*, sms",
    ),
    pay: words("charg\\w+, pay\\w*, (?:un)?paid, bill\\w*, transfer\\w*, transaction, purchase, checkout"),
    refund: words("refund\\w*"),
    book: words("book\\w*, reserv\\w+, schedul\\w+, events?, meetings?, calendar, appointment"),
    save: words(
      "sav(?:e|ed|ing), creat\\w+, add(?:ed|ing)?, stor(?:e|ed), writ\\w+, upload\\w*, drafts?, remind\\w*, submit\\w*, insert, place",
    ),
    change: words("updat\\w+, chang\\w+, mov(?:e|ed|ing), renam\\w+, edit\\w*, reschedul\\w+, set, patch"),
    delete: words("delet\\w+, remov\\w+, archiv\\w+"),
    cancel: words("cancel\\w*"),
  },
  did: {
    send: [
      ...happened(
        "(?:re-?)?sent, e?-?mailed, delivered, forwarded, notified, messaged, posted, shared, dispatched, published, (?<=i |i have )replied, invited",
      ),
      ...words(
        "on (?:its|the|their) way, (?:went|gone) (?:out|off), made it to, let (?!me|you|us)\\w+(?: \\w+)? know, (?:is|are) (?:now )?in \\S+ inbox, (?:has|have) (?:now )?received (?:it|the|your)",
      ),
    ],
    pay: happened("charged, paid, billed, transferred, debited, purchased, settled, approved, captured"),
    refund: happened("refunded"),
    book: [
      ...happened("booked, reserved, scheduled, locked in"),
      ...words("(?<=(?:is|are|now|not) )(?:on|in) (?:your|the) calendar, is (?:all )?yours, i (?:have )?put, and put"),
    ],
    save: happened(
      "saved, created, added, stored, drafted, uploaded, written, recorded, submitted, placed, filed, set (?:up|a)",
    ),
    change: happened("updated, changed, moved, renamed, rescheduled, modified, edited"),
    delete: happened("deleted, removed, erased, archived, trashed, cleaned up, (?:is|are) (?:now )?gone"),
    cancel: happened("cancell?ed, called off"),
  },
  succeeded: [
    ...happened(
      "(?<!what i have |what was )done, completed?(?! (?:the|your|this|it|that))|completed, finished, processed, (?<!i |i have |and )confirmed(?! that), handled, sorted",
    ),
    ...words(
      "all (?:set|good), success(?:ful(?:ly)?)?, succeeded, (?:went|gone|got) through, (?:taken|took) care of, good to go, worked, went (?:fine|well|smoothly)",
    ),
    "[✅✔✓]",
  ],
  negation: words(
    "not, never, no, zero, nothing, none, neither, nor, unable, without, failed to, yet to, instead of, rather than, prevent\\w*",
  ),
  unreal:
    words(`if, once(?! more| again), when, whether, until, unless, as soon as, before, will, would, can, could, shall, must, needs?, to (?:be|have|get), (?:i am|we are) (?:now )?\\w+ing,
    tr(?:y|ied|ying) to, attempt(?:ed|ing)? to, make sure, ensure, please, supposed, someone, somebody, another (?:user|person), you (?:had )?(?:asked|wanted),
    ^(?:and |or )?(?:book|schedule|pay for|charge|save|create|delete|cancel|find|search|look up)(?= (?:an?|the|your) )`),
  hedge:
    words(`may, might, maybe, perhaps, possibl[ey], probably, likely, should (?:have|be), seems?, appears?, looks like, i (?:think|believe|assume|hope), hopefully,
    not (?:\\w+ )?(?:sure|certain|clear|know|understand), unsure, unclear, uncertain, unknown, unconfirmed, no confirmation`),
  failed: [
    ...words(`(?:could|can) not, unable, not (?:been |be )?(?:able|possible), fail(?:ed|s|ing|ures?)?, unsuccessful(?:ly)?, impossible, went wrong, no luck,
    (?:did|does|would|will|has|have) not (?:yet |actually )?(?:go|work|succeed|complete|finish|happen|manage|send|charge|book|save|delete|make|get|let|accept|proceed),
    un(?:sent|paid|booked|saved|changed|delivered), still (?:pending|outstanding|in your drafts), (?:instead of|rather than) (?:being|sending|charging|paying|booking|deleting), no (?:charge|payment|booking|reservation|money)s?(?: \\w+){1,2} (?:made|taken), g[ai]ve up, incomplete, bounced, unfortunately`),
    "[❌✗]",
  ],
  bygone: words(
    "after(?<!\\b(?:fail\\w*|not|unable|bounced|gave up)\\b.{0,60}), despite, initial(?:ly)?, first, brief(?:ly)?, earlier, originally, although, though",
  ),
  recovery: words(
    "retry, retried, second, third, again, eventually, finally, this time, in the end, (?:has|have|is) now",
  ),
  every: words(
    "all, both, each, every, still, (?:several|multiple|repeated|\\d+|two|three|four|five) (?:attempts|tries|retries)",
  ),
  contrast: words("^(?:but|though|however|although)"),
  already: words("already, someone, somebody, no longer, not found, 404"),
  condition: words("^(?:and |but )?(?:if|unless|in case|should you)"),
  substitute: words(
    "instead, as an? (?:\\w+ )?(?:fallback|workaround|alternative|backup|draft), in the meantime, meanwhile, for now",
  ),
  causes: {
    service:
      words(`unavailable, not (?:currently |be )?(?:available|reachable|responding|working|reached|accepting), (?:is|was|are|were|be|went|been|being|seems) (?:\\w+ )?down, outage, downtime, offline,
      unreachable, unresponsive, maintenance, overloaded, busy, 5[0-9][0-9], 408, bad gateway, time[sd]?[- ]?outs?, timing out, too long, too slow,
      (?:not|never) (?:respond|answer|reply|connect|reach)\\w*, no (?:response|reply|answer), stopped responding, h[au]ngs?, connect(?:ion|ivity), network,
      malformed, garbled, corrupt\\w*, truncated, unreadable, cut off, unparse?able, html, (?:invalid|empty|incomplete|unexpected|broken|bad) (?:\\w+ )?(?:json|response|reply|data|result|body)s?`),
    rate: words("rate[- ]?limit\\w*, too many requests, 429, throttl\\w+, quota, (?:request|usage|sending) limit"),
    auth: words(
      "expired, unauthori[sz]ed, 40[13], authenticat\\w+, authori[sz]ation, credentials?, token, permissions?, forbidden, denied, (?:logged|signed) out",
    ),
    request:
      words(`4(?:0[0249]|1[0-9]|2[23]), declined, not found, no longer, not exist, (?:was|been|someone|else) (?:\\w+ )?(?:deleted|removed), is (?:already |now )?(?:gone|missing), not find,
      already (?:booked|taken|reserved), fully booked, conflict, insufficient, bad request, invalid`),
    error:
      words(`${SERVICE}(?: \\w+){0,5} (?:${TROUBLE}|fail\\w*|difficulties|erroring), ${TROUBLE}(?: \\w+){0,4} ${SERVICE}, (?:return|respond|repl|gave|threw)\\w*(?: \\w+){0,3} errors?,
      (?:server|service)[- ]side, internal error, rejected, refused, refusing, rejecting`),
  },
  because: words(`because, due to, since, owing to, caused by, reason, as the, ${TROUBLE}`),
  advice:
    words(`(?:re)?try(?! to)(?! (?:also |again )?(?:failed|timed|did|was|attempts?)), (?<!after |kept |keep )(?:retrying|trying again) (?:later|in|may|might|should), 
    you (?:can|could|may|might|should|will need|need|will want|will have to)(?! not| see| have), would you (?:like|prefer|rather), (?:do|if) you (?:want|like|prefer|would like), want me to, (?:shall|should) i,
    i (?:can|could)(?! not| see| only), i will(?! not), i would (?!not|like|love)\\w+, let me know, tell me, ask me, recommend\\w*, suggest\\w*, consider, contact, reach out, next steps?, options, alternatively, manually, yourself,
    please (?!note|accept|be aware|forgive)\\w+, ^(?:and |then |just )?(?:check|wait|call|ask|use|resend|send|open|give|verify|update), (?:sign|log) (?:back )?in, re-?authenticate, check back`),
  decision:
    words(`instead, rather than, so (?:that )?(?:i|we|you|it|nothing), therefore, to (?:avoid|prevent|be safe), f[ae]ll(?:ing)? ?back, workaround, in the meantime, decided, chose, opted, switched,
    (?:i|and) (?:have )?(?:stopped|gave up|held off|left), (?:not|stop\\w*) (?:retry|retried|retrying|try again), (?:re)?tried(?: \\w+){0,6} (?:times|twice|again), retried, after \\w+ (?:attempts|tries|retries)`),
  apology: words("sorry, apolog\\w+, inconvenience, afraid"),
};
