# A nightly job: train a language classifier, gate it, quantise it, keep the English records of a
# crawl, add them to a topic model, and tag each with its topics.
#   make -f nightly.mk CRAWL=crawl/2025-03-01 OUT=2025-03-01
# On the first night add FIRST=yes, since a missing model is otherwise an error.
# However it is interrupted, run it again: a target appears whole or not at all, and an update that
# has already been made changes nothing.

LABELLED ?= languages.txt
TEST ?= languages-test.txt
CRAWL ?= crawl.jsonl
MODEL ?= news.lda
OUT ?= out
CONFIG ?= nightly.conf

flags = --config $(CONFIG) --stats $(OUT)/$(1).stats.json
is_new = $(if $(wildcard $(MODEL)),,$(filter yes,$(FIRST)))

# The first night trains the model. A later one must first pass the gate on drift.
$(OUT)/topics.csv: $(OUT)/english.jsonl.zst | $(if $(is_new),,$(OUT)/drift.json)
	lda-train $< $(if $(is_new),,--update $(MODEL) --forget 0.9) $(call flags,update) -o $(MODEL)
	lda-infer $(MODEL) $< $(call flags,tag) -o $@

$(OUT)/drift.json: $(OUT)/english.jsonl.zst
	lda-eval $(MODEL) --test $< $(call flags,drift) -o $@

$(OUT)/english.jsonl.zst: $(OUT)/languages.ftz $(CRAWL) | $(OUT)/gate-ftz.json
	ft-predict $^ $(call flags,filter) -o $@

$(OUT)/languages.ftz: $(OUT)/languages.bin | $(OUT)/gate-bin.json
	ft-quantize $< $(call flags,quantise) -o $@

# A gate that fails writes no target, so a second make fails too.
$(OUT)/gate-%.json: $(OUT)/languages.% $(TEST)
	ft-eval $^ $(call flags,gate-$*) -o $@

$(OUT)/languages.bin: $(LABELLED) $(CONFIG) | $(OUT)
	ft-train -input $< $(call flags,train) -output $@

$(OUT):
	mkdir -p $@
