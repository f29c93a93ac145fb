"""English."""

from byline.text.languages.language import Language, listed

# Pronouns and negations are no stop words here: their use is among the best-known marks of a writer.
_STOP_WORDS = listed("""
    a an the this that these those and or but nor as if than then because while of in on at to for from by
    with about into onto over under up down out off through between during before after above below against
    until am is are was were be been being have has had having do does did doing will shall it its itself
    there here which what when where how such each both other same own
""")
_OTHER_FUNCTION_WORDS = listed("""
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she
    her hers herself they them their theirs themselves who whom whose why whoever whatever whichever anybody
    anyone anything everybody everyone everything nobody nothing somebody someone something no not never
    none neither either all any some few many much more most less least several every another can could may
    might must should would ought so too very just only also even yet still again ever although though
    unless whereas whether since across along among around behind beside besides beyond despite except
    inside near outside per toward towards upon via within without
""")
_TAKE_IS = "it he she that there here what who where when why how"

ENGLISH = Language(
    contractions={
        "ain't": "is not",
        "can't": "can not",
        "cannot": "can not",
        "let's": "let us",
        "shan't": "shall not",
        "won't": "will not",
        "y'all": "you all",
        **{f"{word}'s": f"{word} is" for word in _TAKE_IS.split()},  # any other 's may be a possessive
    },
    clitics={"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"},
    months=listed("""
        january february march april may june july august september october november december
        jan feb mar apr jun jul aug sep sept oct nov dec
    """),
    currencies=listed("dollar dollars bucks cents euro euros quid pence usd eur gbp"),
    date_joint="of",
    # A final e is silent unless it is the only vowel or ends a syllable such as -ble.
    syllable=r"(?!e$(?<=[aeiouy].*[^aeiouy]e)(?<![^aeiouy]le))[aeiouy]+",
    stop_words=_STOP_WORDS,
    function_words=_STOP_WORDS | _OTHER_FUNCTION_WORDS,
    slang=listed("""
        af afaik aight asap atm aww awww bae bc bday bestie bff brb bro bruh btw coz cuz dm dope dude dunno
        fam fav fave ffs fml fomo ftw fyi gimme gonna gotta gr8 haha hahah hahaha hehe hmm hmu hubby idc idk
        ikr ily imho imma imo innit irl jk kinda lemme lil lmao lmfao lmk lol lolol lowkey luv meh nah ngl
        noob nope nvm obvs ok omfg omg outta pic pics pls plz ppl prob rn rofl smh sorta srsly stfu sup tbh
        tbt tfw tho thru thx til tmi totes ttyl ty u ugh ur wanna wassup welp woah wtf wth xo xoxo xx xxx ya
        yall yas yass yay yea yeah yep yo yolo yup
    """),
    stemmer="english",
)
