"""Spanish."""

from byline.text.languages.language import Language, listed

_STOP_WORDS = listed("""
    el la los las un una unos unas este esta estos estas ese esa esos esas esto eso y e o u pero sino que si
    porque como cuando donde mientras de del a al en con por para sobre entre desde hasta hacia ante tras es
    son era eran fue fueron ser sido está están estaba estar ha han había haber hay lo se cual cuales cada
    otro otra otros otras
""")
_OTHER_FUNCTION_WORDS = listed("""
    yo me mi mí mis mío mía conmigo nosotros nosotras nos nuestro nuestra nuestros nuestras tú tu tus te ti
    vos contigo usted ustedes vosotros vosotras os vuestro vuestra él ella ellos ellas le les su sus suyo
    suya sí aquel aquella aquello qué quién quien quienes cuál cómo cuándo dónde cuánto no ni nunca jamás
    nada nadie ningún ninguno ninguna tampoco algo alguien algún alguno alguna algunos algunas todo toda
    todos todas mucho mucha muchos muchas poco poca pocos pocas más menos muy tan tanto ya aún también solo
    sólo aunque pues sin según contra bajo durante soy eres somos estoy estás estamos he has hemos
""")

SPANISH = Language(
    contractions={"al": "a el", "del": "de el"},
    months=listed("""
        enero febrero marzo abril mayo junio julio agosto septiembre setiembre octubre noviembre diciembre
        ene feb abr jun jul ago sep sept oct nov dic
    """),
    currencies=listed("peso pesos euro euros dólar dólares dolares bolívares bolivares soles bs usd eur mxn"),
    date_joint="de",
    # A strong or stressed vowel takes the weak ones beside it into its syllable.
    syllable="[iuü]*[aeoáéíóú][iu]*(?![aeoáéíóú])|[iuü]*[aeoáéíóú]|[iuü]+|^y$",
    stop_words=_STOP_WORDS,
    function_words=_STOP_WORDS | _OTHER_FUNCTION_WORDS,
    slang=listed("""
        ahre alv bn boluda boludo bro cachai chamba chamo che chevere chévere chido crack ctm curro dnd
        finde flipar guay güey hdp jaja jajaj jajaja jajajaja jeje jejeje jiji k lol lpm mola msj neta nmms
        ntp ok omg pa parce pibe piola plis porfa porfis posta pq q salu2 tb tkm tmb tmbn tqm uff vdd wacho
        weon weón wey wn wtf x xd xfa xq
    """),
    stemmer="spanish",
)
