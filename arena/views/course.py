"""What both a terminal and a page say of entries that look alike."""

LIKENESSES = {
    "identical": "The same files",
    "renamed": "The same but for names, comments and layout",
    "overlapping": "Much in common",
    "starter": "The starter, with nothing of their own",
}
CAUTION = (
    "This is evidence for a person to weigh, and no verdict. Short bots can be alike by chance."
)


def with_author(name: str, author: str) -> str:
    return f"{name} ({author})" if author and author != name.partition("@")[0] else name
