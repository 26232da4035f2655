# A nightly job: train a language classifier, gate it, quantise it, keep the English records of a
# crawl, add them to a topic model, and tag each with its topics.
#   make -f nightly.mk CRAWL=crawl/2025-03-01 OUT=2025-03-01
# However it is interrupted, run it again: a target appears whole or not at all, and an update that
# has already been made changes nothing.

LABELLED ?= languages.txt
TEST ?= languages-test.txt
CRAWL ?= crawl.jsonl
MODEL ?= news.lda
OUT ?= out
CONFIG ?= nightly.conf

flags = --config $(CONFIG) --stats $(OUT)/$(@F).stats.json

$(OUT)/topics.csv: $(MODEL) $(OUT)/english.jsonl.zst
	lda-infer $^ $(flags) -o $@

# The first night trains the model. A later one must first pass the gate on drift.
$(MODEL): $(OUT)/english.jsonl.zst | $(if $(wildcard $(MODEL)),$(OUT)/drift.json)
	lda-train $< $(if $(wildcard $@),--update $@ --forget 0.9) $(flags) -o $@

$(OUT)/drift.json: $(OUT)/english.jsonl.zst
	lda-eval $(MODEL) --test $< $(flags) -o $@

$(OUT)/english.jsonl.zst: $(OUT)/languages.ftz $(CRAWL) | $(OUT)/languages.ftz.gate.json
	ft-predict $^ $(flags) -o $@

$(OUT)/languages.ftz: $(OUT)/languages.bin | $(OUT)/languages.bin.gate.json
	ft-quantize $< $(flags) -o $@

# A gate that fails writes no target, so a second make fails too.
$(OUT)/%.gate.json: $(OUT)/% $(TEST)
	ft-eval $^ $(flags) -o $@

$(OUT)/languages.bin: $(LABELLED) | $(OUT)
	ft-train -input $< $(flags) -output $(basename $@)

$(OUT):
	mkdir -p $@
