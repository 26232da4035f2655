"""Labels a file with fastText-turbo, which has a Python module but no command.

Runs in turbo's own environment: turbo_predict.py MODEL TEXT. Prints the top label of each line.
"""

import sys

import fasttext


def main() -> None:
    model = fasttext.load_model(sys.argv[1])
    with open(sys.argv[2], encoding="utf-8", newline="\n") as text:
        lines = [line.removesuffix("\n") for line in text]
    labels, _ = model.predict(lines)
    sys.stdout.writelines(" ".join(best) + "\n" for best in labels)


if __name__ == "__main__":
    main()
