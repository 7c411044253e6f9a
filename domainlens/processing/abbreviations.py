"""The words that tell whether a full stop ends a sentence. All are in lower case."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Something always follows these.
LEADING = _words("""
    mr mrs ms messrs mme mlle dr drs prof hon rev fr sen rep gov pres gen lt col maj capt sgt cpl
    pvt brig adm cmdr supt insp det mt v vs viz cf e.g i.e eg approx incl esp
""")

# These end a sentence only before one of `OPENERS`.
ABBREVIATIONS = _words("""
    etc al jr sr esq st ave blvd rd ft inc corp co ltd llc plc bros dept univ assn assoc natl intl
    jan feb apr jun jul aug sep sept oct nov dec tues thurs pp eq eqs eqn figs tbl refs vol vols
    nos ch chap para paras ca resp sp spp suppl proc conf symp eds pt ph.d
    ala ariz calif colo conn fla ga ky md mich minn mont neb nev okla tenn tex va vt wis wisc wyo
    supp cir ct stat cong sess subcomm comm cmte subsec subd cl const amend regs rptr civ crim evid
    bankr dist div cert op br compl decl dep aff opp mot mem tr exh pl pls def defs resp't pet'r
    ins mfg sys servs serv elec elecs indus enters prods commc'ns ass'n dep't gov't int'l nat'l
    inst hosp sch bd cnty twp admin envtl transp pharm mut litig seq ibid techs emps
    cmt thm appx expt wt mol
""")

# Of those above, these are abbreviations in lower case too. "A sales rep" and "ripe figs" are not.
UNCAPITALISED = _words("mr mrs ms dr v vs viz cf e.g i.e eg approx incl esp al sp spp pp ca")

# After these a letter is a name, and no initial: "vitamin C".
LETTERED = _words("""
    vitamin hepatitis plan type grade class group war appendix annex exhibit schedule option phase
""")

# Also words or names. With a capital, they end nothing before a number or an abbreviation.
IN_A_CITATION = _words("""
    fed app vet pub ed ann cal pa la mo ill mass miss wash ore del ind ark kan reg rec doc pat ex id
    sec fig tab ref sect am ad tel tech sup super ser dev fin res soc mar mon tue wed thu fri sci
    bus med pet arg rel pac harv stan colum mich chi mun prot elect wall no art arts est par
    exp lem prop cor alg ver
""")

SHORT_FORMS = ABBREVIATIONS | IN_A_CITATION

# In lower case too, before a number.
BEFORE_A_NUMBER = _words("no n° nº art arts sec fig tab ref est ext par pg ll")

MAY_BE_SHORTENED = LEADING | SHORT_FORMS | BEFORE_A_NUMBER

# These write "the 3rd" as "3.".
ORDINAL_LANGUAGES = _words("bs cs da de et fi hr hu is lv nb nn no pl sk sl sr tr")

# What follows "9 a.m." within a sentence, and has a capital.
AFTER_A_TIME = _words("""
    monday tuesday wednesday thursday friday saturday sunday eastern central mountain pacific
    jan feb march april may june july aug sept oct nov dec january february august
    september october november december
""")

# A number after these is a quantity, and no clause's.
BEFORE_A_QUANTITY = _words("about around over nearly only just maybe perhaps")

# Words that take a capital only at the start of a sentence.
OPENERS = _words("""
    a an the this that these those there here it its he she we they i you his her our their my your
    in on at for from with by as after before during since when while where what who why how if
    but and or so yet then thus however therefore moreover furthermore also although because
    accordingly meanwhile instead nevertheless both each all some many most such neither nor one
    see id under to not now later finally please
    der die das er sie es wir ich ein eine und aber dann danach im am doch dort
""")
