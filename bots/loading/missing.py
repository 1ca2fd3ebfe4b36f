"""What to tell an author whose bot imports a module that it cannot have."""

from collections.abc import Sequence

from engine.words import listing

MOST_NAMED = 12
# Libraries that bots often want, by their modules. None is taken for an author's own module.
WELL_KNOWN = {
    "cv2": "opencv-python-headless",
    "PIL": "pillow",
    "pyspiel": "open-spiel",
    "sb3_contrib": "sb3-contrib",
    "sklearn": "scikit-learn",
    "stable_baselines3": "stable-baselines3",
    "yaml": "pyyaml",
    **{name: name for name in ("torch", "torchvision", "tensorflow", "keras", "jax", "flax")},
    **{name: name for name in ("onnx", "onnxruntime", "xgboost", "lightgbm", "catboost")},
    **{name: name for name in ("numpy", "scipy", "pandas", "polars", "numba", "sympy")},
    **{name: name for name in ("gymnasium", "pettingzoo", "transformers", "networkx")},
    **{name: name for name in ("matplotlib", "tqdm", "requests", "joblib")},
}
NEVER_INSTALLED = "nothing is installed for a bot"


def advice_on_missing(module: str, is_alone: bool) -> str:
    """For a bot that may import whatever is installed. `is_alone` means that it is one file."""
    library = f"is not installed here, and {NEVER_INSTALLED}"
    organiser = "In a contest, the organiser names the libraries"
    if module in WELL_KNOWN:
        return f"The library {WELL_KNOWN[module]} {library}. {organiser}"
    return f"{advice_on_own_module(is_alone)}. If it is a library, it {library}. {organiser}"


def advice_on_unlisted(module: str, allowed: Sequence[str], is_alone: bool, is_here: bool) -> str:
    """For a bot under a contest's list. `is_here` means that such a library is installed."""
    names = [name for name in allowed if not name.startswith("_")]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED:] = ["the others in its terms"]
    advice = (
        f"{module} is not one of this contest's libraries. Entries may import Python's own "
        f"modules, {listing(['arena', *names])}, and only the organiser can add another"
    )
    if is_here or module in WELL_KNOWN:
        return advice
    return f"{advice}. {advice_on_own_module(is_alone)}"


def advice_on_uninstalled(module: str) -> str:
    return (
        f"The contest allows {module}, but it is not installed here. In the kit's folder, run: "
        "python -m pip install -r requirements.txt"
    )


def advice_on_own_module(is_alone: bool) -> str:
    if is_alone:
        return "If the module is your own, put it in a folder with the bot, and use that folder"
    return "If the module is your own, put it beside the bot's main file"
