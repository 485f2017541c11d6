"""Sentences with enhanced dependencies. A word is FORM/HEAD/DEPREL, and /DEPS if that says more."""

SENTENCES = {
    "control and coordination": """Ada/2/nsubj/2:nsubj|4:nsubj:xsubj|6:nsubj:xsubj wants/0/root
        to/4/mark sing/2/xcomp and/6/cc dance/4/conj/2:xcomp|4:conj:and""",
    "object control": """We/2/nsubj asked/0/root Ada/2/obj/2:obj|5:nsubj:xsubj to/5/mark
        sing/2/xcomp""",
    "subject control": """We/2/nsubj/2:nsubj|5:nsubj:xsubj promised/0/root Ada/2/obj to/5/mark
        sing/2/xcomp""",
    "a relative pronoun": """the/2/det tree/0/root/0:root|6:obl:in in/4/case which/6/obl/2:ref
        owls/6/nsubj sleep/2/acl:relcl""",
    "a gap": "the/2/det mouse/0/root/0:root|4:obj owls/4/nsubj chase/2/acl:relcl",
    "a shared object": """Owls/2/nsubj/2:nsubj|4:nsubj catch/0/root and/4/cc eat/2/conj/2:conj:and
        mice/2/obj/2:obj|4:obj""",
    "a passive conjunct": """Mice/2/nsubj/2:nsubj|5:nsubj:pass ran/0/root but/5/cc were/5/aux:pass
        caught/2/conj/2:conj:but""",
    "a list": """Owls/2/nsubj nest/0/root in/4/case oaks/2/obl/2:obl:in ,/6/punct
        elms/4/conj/2:obl:in|4:conj:or or/9/cc on/9/case roofs/4/conj/2:obl:on|4:conj:or""",
    "a fixed phrase": """We/2/nsubj left/0/root because/5/case of/3/fixed
        rain/2/obl/2:obl:because_of""",
    "two prepositions": """It/2/nsubj ran/0/root from/5/case under/5/case
        leaves/2/obl/2:obl:from_under""",
    "an adverb": "Sing/0/root when/4/advmod owls/4/nsubj hoot/1/advcl/1:advcl:when",
    "a respelled word": "owls/0/root &/3/cc mice/1/conj/1:conj:and",
    "a case": "Sova/2/nsubj spí/0/root ve/4/case stromě/2/obl/2:obl:v:loc",
    "a word in any relation": "Slouží/0/root jako/3/mark sklad/1/xcomp/1:xcomp:jako",
    "only a case": "hlas/0/root sovy/1/nmod/1:nmod:gen",
    "an agent": "seen/0/root by/3/case owls/1/obl:agent",
    "two roots": "Sing/0/root and/3/cc dance/1/conj/0:root|1:conj:and",
    "no propagation": "See/0/root owls/1/obj and/4/cc mice/2/conj/2:conj:and",
    "an edge of no rule": """Ada/2/nsubj/2:nsubj|4:obj came/0/root to/4/mark
        greet/2/advcl/2:advcl:to""",
}
GAPPING = """\
# sent_id = gapping
# text = Ada likes tea and Bo milk
1\tAda\t_\t_\t_\t_\t2\tnsubj\t2:nsubj\t_
2\tlikes\t_\t_\t_\t_\t0\troot\t0:root\t_
3\ttea\t_\t_\t_\t_\t2\tobj\t2:obj\t_
4\tand\t_\t_\t_\t_\t5\tcc\t5.1:cc\t_
5\tBo\t_\t_\t_\t_\t2\tconj\t5.1:nsubj\t_
5.1\tlikes\t_\t_\t_\t_\t_\t_\t2:conj:and\t_
6\tmilk\t_\t_\t_\t_\t5\torphan\t5.1:obj\t_

"""


def conllu(words, id="1"):
    cells = [word.split("/") for word in words.split()]
    lines = [f"# sent_id = {id}", f"# text = {' '.join(form for form, *_ in cells)}"]
    for number, (form, head, relation, *deps) in enumerate(cells, 1):
        deps = deps[0] if deps else f"{head}:{relation}"
        lines.append(f"{number}\t{form}\t_\tX\t_\t_\t{head}\t{relation}\t{deps}\t_")
    return "\n".join(lines) + "\n\n"


def corpus():
    return "".join(conllu(words, number) for number, words in enumerate(SENTENCES.values(), 1))


def column(text, number):
    return [line.split("\t")[number - 1] for line in text.splitlines() if "\t" in line]


def blanked(text, *numbers):
    rows = (line.split("\t") for line in text.split("\n"))
    return "\n".join(
        "\t".join("_" if at in numbers and row[1:] else cell for at, cell in enumerate(row, 1))
        for row in rows
    )
