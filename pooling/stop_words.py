"""Words that carry no subject."""

from functools import cache

# The general lists also hold words such as "test", "self" and "research", which people do search for.
_FUNCTION_WORDS = {
    "en": """a about after all also among an and any are as at be been before being between both but by can could
        did do does during each for from had has have he her his how i if in into is it its may me more my no nor
        not of on or other our out over s she should so some such t than that the their them then there these they
        this those through to under up upon us versus vs was we were what when where whether which while who whom
        whose why will with within without would you your""",
    "de": """aber als am an andere anderem anderen anderer anderes auch auf aus bei beim bis das dass dem den der
        deren des die dies diese diesem diesen dieser dieses durch ein eine einem einen einer eines er es für gegen
        haben hat ich ihr ihre ihrem ihren ihrer im in ins ist kann kein keine können man mit nach nicht noch ob
        oder ohne sein seine seinem seinen seiner sich sie sind so sowie über um und unter vom von vor während war
        waren was welche welchem welchen welcher welches wenn wer werden wie wir wird wo wurde wurden zu zum zur
        zwischen""",
    "fr": """à a après au autre autres aux avant avec c ce ces cet cette chez comme comment contre d dans de des
        dont du elle elles en entre est et être eux il ils j je l la le les leur leurs lors lui m mais n ne ni non
        nos notre nous on ont ou où par parmi pas pendant plus pour qu que quel quelle quelles quels qui quoi s sa
        sans se selon ses si son sont sous sur t un une vers vos votre vous y""",
    "es": """a al ante como cómo con contra cual cuál cuáles cuando de del desde donde durante e el él ella ellas
        ellos en entre es esa ese eso esta está estas este esto estos fue ha hacia han hasta hay la las le les lo
        los más me mi ni no o otra otras otro otros para pero por que qué quien se según ser si sin sobre son su
        sus tras u un una unas uno unos y ya""",
}


@cache
def stop_words(language: str) -> frozenset[str]:
    if language in _FUNCTION_WORDS:
        return frozenset(_FUNCTION_WORDS[language].split())
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))


def is_stop_word(word: str, language: str) -> bool:
    """US and WHO are not the stop words that they spell."""
    return word.lower() in stop_words(language) and not (word.isupper() and len(word) > 1)
