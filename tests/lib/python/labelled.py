"""Seeded lines in made-up languages, for the tests of latent.fasttext."""

import random

SYLLABLES = "ka to mi ra su ne lo pé zü ña 語 文 да ко th an er ing ou ch".split()  # noqa: SIM905
SMALL = {"dim": 12, "bucket": 3000, "epoch": 3, "thread": 1, "verbose": 0}


def labelled_lines(count, seed, languages=8):
    """Neighbouring languages share syllables, and a tenth of the lines have two labels."""
    draw = random.Random(seed)
    lines = []
    for _ in range(count):
        language = min(draw.randrange(languages), draw.randrange(languages))
        own = (SYLLABLES * 2)[2 * language : 2 * language + 7]
        words = [
            "".join(draw.choices(own, k=draw.randint(1, 3))) for _ in range(draw.randint(1, 9))
        ]
        labels = [language] + [draw.randrange(languages)] * (draw.random() < 0.1)
        lines.append(" ".join([f"__label__l{each}_Latn" for each in labels] + words))
    return lines


def write_lines(path, lines):
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return str(path)


def unlabelled(count, seed):
    return [line.rsplit("_Latn ", 1)[1] for line in labelled_lines(count, seed)]
