"""latent.datatrove.LanguageFilter does what datatrove's own does with fastText."""

import json
import math

import fasttext
import pytest
from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline import filters
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter
from labelled import SMALL, labelled_lines, unlabelled, write_lines
from latent.datatrove import LanguageFilter
from latent.fasttext import train_supervised

TEXTS = [text.replace(" ", "\n", 1) for text in unlabelled(200, 2)] + ["ka\n</s>\n語 文"]


def trained(folder, lines, **options):
    model = train_supervised(write_lines(folder / "train.txt", lines), maxn=3, **SMALL | options)
    model.save_model(folder / "model.bin")
    return str(folder / "model.bin")


@pytest.fixture(scope="module", params=["softmax", "hs", "ova"])
def model(request, tmp_path_factory):
    return trained(
        tmp_path_factory.mktemp("model"), labelled_lines(1500, 1), lr=1, loss=request.param
    )


def assert_same_outcome(model, **options):
    theirs = filters.LanguageFilter(**options)
    theirs.model._model = fasttext.load_model(model)
    outcomes = []
    for step in LanguageFilter(**options, model=model, batch_size=64), theirs:
        documents = [Document(text, str(i)) for i, text in enumerate(TEXTS)]
        outcomes.append(([each.id for each in step.run(documents)], documents))
    (kept, documents), (their_kept, their_documents) = outcomes
    assert kept == their_kept
    for mine, their in zip(documents, their_documents, strict=True):
        assert mine.metadata == pytest.approx(their.metadata, abs=2e-5)
    return len(kept)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"backend": "glotlid", "languages": "l1_Latn"},
        {"languages": ["l4_Latn"], "language_threshold": 0.008},
        {"languages": ["l0_Latn", "l4_Latn"], "keep_top_pairs_threshold": 0.001},
    ],
)
def test_it_keeps_the_same_documents(model, options):
    assert 0 < assert_same_outcome(model, **options) < len(TEXTS)


@pytest.mark.parametrize("floor", [0, 0.01, 0.3])
def test_it_adds_the_same_scores(model, floor):
    assert assert_same_outcome(model, label_only=True, keep_top_pairs_threshold=floor) == len(TEXTS)


def test_a_score_beside_the_threshold_falls_on_fasttexts_side(model):
    """On a long document, fastText's rounding moves a score further than ours does."""
    theirs = fasttext.load_model(model)
    for seed in range(8):
        text = " ".join(unlabelled(3000, seed))
        score = theirs.predict(text)[1].item()
        for threshold, kept in (score, False), (math.nextafter(score, 0), True):
            step = LanguageFilter(language_threshold=threshold, model=model)
            assert step.filter(Document(text, "0")) == kept


def test_a_document_whose_scores_are_all_low_still_gets_a_language(tmp_path):
    lines = [f"__label__{i} {text}" for i, text in enumerate(unlabelled(300, 1))]
    assert assert_same_outcome(trained(tmp_path, lines)) == 0


def test_a_language_that_the_model_lacks_is_an_error(model):
    with pytest.raises(ValueError, match="no label for l1$"):
        LanguageFilter(["l1", "l1_Latn"], model=model).filter(Document("ka", "0"))


def test_it_runs_in_the_workers_of_an_executor(tmp_path):
    step = LanguageFilter("l0_Latn", model=trained(tmp_path, labelled_lines(1500, 1), lr=1))
    wanted = sorted(text for text in TEXTS if step.filter(Document(text, "")))
    (tmp_path / "in").mkdir()
    for part in 0, 1:
        write_lines(
            tmp_path / f"in/{part}.jsonl", [json.dumps({"text": t}) for t in TEXTS[part::2]]
        )
    steps = [JsonlReader(f"{tmp_path}/in"), step, JsonlWriter(f"{tmp_path}/out", compression=None)]
    LocalPipelineExecutor(steps, tasks=2, workers=2, logging_dir=f"{tmp_path}/logs").run()
    lines = [line for path in tmp_path.glob("out/*") for line in path.read_bytes().splitlines()]
    assert sorted(json.loads(line)["text"] for line in lines) == wanted != []
