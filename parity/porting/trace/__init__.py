"""`parity trace`: whether a port gives every result of R's script, judged from their two recordings.

`account.judge` takes these steps:

1. `sides` gathers what each side printed, wrote and ended with, from `outputs`, `objects` and `lines`;
   of text, `printed` reads the numbers and `text_values` the words and dates. `picks` says which of a loop's
   counters are results.
2. `matching` pairs results by value: `wholes`, then `models`, then `singles`, with `labels`.
3. `outcomes` gives each result its state, with `arrangement`, `text_arrangement`, `listings`, `headings` and
   `wordings`, and `leeway` says what that left unchecked. `namesakes` compares variables of one name. The
   `Policy` is in `comparing`, and every tolerance beyond the default in `history`, with a fit's slack from
   r_scripts/adapters/.
4. `differences` finds where the scripts part, with `lineage`, `placeholders`, `steps` and `origins`. No
   verdict rests on it.
5. `describing` words the account for `terminal`, `as_json` and `page`.
"""
