"""Words for the recogniser to hear instead, so that not every sound has to be a call."""

_EVERYDAY = """
    a and are but can did do for go good got have he her here hey how i in is it know like look me
    more my no not now oh okay on one out right see she so that the there they think this time to
    uh um up want was we well what when who why will with yeah yes you your
"""
_AT_THE_TABLE = """
    two three four five six seven eight nine zero cow sheep dog cat chick donkey pig monkey card
    turn wait stop down left off first mum dad please ha wow
"""
_NEAR_MISSES = """
    point going ink pink drink like move moon mood new boo mom bad back bag bar by ball bye blah
    wolf would roof with love wife mean meal near cheese keep deep people please pop peak
    hello hear heal oil coin join boy toy boing voice twice piece cheat chief wool mouth
    woo ooh whoa wood mm hmm ma man mad bear
"""

NEAR_COMMANDS = (
    *("i do that", "and do that", "can do that", "do that", "i knew that", "under that", "go on"),
    *("come on", "very long", "say that", "see that", "i said that", "use that", "who's that"),
    *("say it again", "try again", "play a game", "so slow", "go past her", "it's the game"),
    *("what's this for", "it's the same", "tell me", "helping", "best", "neck", "you were first"),
)
"""Talk that sounds like a command."""

DECOYS = (*dict.fromkeys((_EVERYDAY + _AT_THE_TABLE + _NEAR_MISSES).split()), *NEAR_COMMANDS)
