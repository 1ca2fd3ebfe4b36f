"""The drawings of the Open Science cards that have more than their family's, by their names."""

from engine.move import spelling

SHIPPED = {
    "undergraduate": ("Undergraduate",),
    "masters": ("Master's Student",),
    "candidate": ("PhD Student",),
    "fellow": ("Post Doc",),
    "professor": ("Professor",),
    "teacher": ("Teaching Fellow",),
    "coder": ("Data Scientist",),
    "librarian": ("Librarian",),
    "independent": ("Independent Researcher",),
    "phage": ("Phage Display",),
    "helix": (
        "Nanopore Sequencing",
        "Tumour Genome Sequence",
        "Fragment Sequences",
        "Genome Sequence Comparison",
        "Sequence Alignment",
    ),
    "spectrum": ("NMR Spectra", "Spectrum Analysis"),
    "pill": ("Drug Delivery Assay",),
    "crowd": ("Population Sequence Database", "Population Analysis"),
    "microscope": ("Microscopy Images", "Image Processing"),
    "robot": ("OpenTrons Pipetting Robot",),
    "snake": ("Python",),
    "unlocked": ("Sci-hub", "Attend Licensing Workshop", "Embargo Period Ends", "Fee Waiver"),
    "paywall": (
        "University Cancels Elsevier Subscription",
        "Move to a Lab with an Old School Prof",
    ),
    "cuts": ("Research Funding Cuts", "Open Access Budget Cuts"),
    "funded": ("Mini Grant Accepted!", "Major Grant Accepted", "Block Grant"),
    "retraction": ("Retraction Notice", "Reproducability Crisis", "Falsified Data"),
    "bug": ("Bug Report",),
    "deadline": ("Grant Application Deadline Approaching",),
    "island": ("Take a Vacation",),
    "seminar": (
        "Run a Workshop",
        "Attend a Conference",
        "Teach a Lecture Course",
        "Attend Departmental Seminar",
    ),
}
BY_SPELLING = {spelling(name): art for art, names in SHIPPED.items() for name in names}


def art_of(name: str, kind: str) -> str:
    """Return a card's drawing. Each kind of card has one that is named after it."""
    return BY_SPELLING.get(spelling(name), kind)
