"""The drawing and the flavour line of each MMOIST card that we ship.

They go by the card's name, so that any deck with that name has them, stored decks included.
"""

from typing import NamedTuple

from engine.move import spelling


class Look(NamedTuple):
    art: str
    flavour: str = ""


SHIPPED = {
    "Undergrad": Look("undergrad", "\u201cIs this side up?\u201d"),
    "MSc student": Look("msc", "Is paying to be here."),
    "PhD student": Look("phd", "Six months from finishing. Always."),
    "Postdoc": Look("postdoc", "Has never unpacked."),
    "Staff scientist": Look("scientist", "Knows where to kick it."),
    "Technician": Look("technician", "Has the only key."),
    "Visitor": Look("visitor", "Last seen at the welcome lunch."),
    "Research assistant": Look("assistant", "And other duties as required."),
    "Workshop": Look("workshop", "There were sandwiches."),
    "Conference": Look("conference", "The poster was well received."),
    "Small Grant": Look("pittance", "Nearly covers the paperwork."),
    "Big Grant I": Look("windfall", "For work finished last year."),
    "Big Grant II": Look("cheque", "Before overheads."),
    "Real job offer": Look("job", "\u201cWhat is a weekend?\u201d"),
    "Fabricate results": Look("fabricate", "A remarkably good fit."),
    "Lab explosion": Look("explosion", "Reproducible, unfortunately."),
    "Illness": Look("illness", "The culture is thriving."),
    "Distract": Look("distract", "Technically, a literature search."),
    "Angry referee": Look("referee", "It is always Referee 2."),
    "Cite me!": Look("cite", "\u201cThe authors overlook [1].\u201d"),
    "Deny publication": Look("shredder", "\u201cAfter careful consideration\u2026\u201d"),
    "Tag along": Look("stowaway", "Claimed as excess baggage."),
    "Deny conference": Look("grounded", "The visa came on Monday."),
    "Deny grant": Look("padlock", "Rated excellent. Not funded."),
    "Deny hire": Look("freeze", "The post has been frozen."),
    "Counterhire": Look("magnet", "\u201cOur office has a window.\u201d"),
}
BY_SPELLING = {spelling(name): look for name, look in SHIPPED.items()}
BY_KIND = {
    "staff": Look("staff"),
    "conference": Look("talk"),
    "grant": Look("grant"),
    "attack": Look("attack"),
    "reaction": Look("reaction"),
}


def look_of(title: str, kind: str) -> Look:
    return BY_SPELLING.get(spelling(title), BY_KIND[kind])
