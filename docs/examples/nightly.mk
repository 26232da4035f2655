# A nightly job: keep a crawl's English records, find their topics, and give each record its own.
#   make -f nightly.mk -j 8 CRAWL=crawl.jsonl LANGUAGES=lid.176.ftz OUT=2025-03-01
# However it is interrupted, run it again and it goes on: a target appears whole or not at all.

CRAWL ?= crawl.jsonl
LANGUAGES ?= lid.176.ftz
TEST ?=
OUT ?= out
TOPICS ?= 50
SHARDS ?= 8

# A part's name has the number of shards in it, so parts of two different splits never mix.
parts = $(foreach i,$(shell seq 0 $$(($(SHARDS) - 1))),$(OUT)/parts/$(1).$(i)-of-$(SHARDS))
# The tools replace their outputs atomically. cat does not.
concatenate = cat $^ >$@.tmp && sync $@.tmp && mv $@.tmp $@

$(OUT)/topics.tsv: $(call parts,topics)
	$(concatenate)

$(OUT)/parts/topics.%-of-$(SHARDS): $(OUT)/model.lda $(OUT)/english.jsonl
	lda-infer $^ --field text --id-field id --shard $*/$(SHARDS) -j 1 -o $@

$(OUT)/model.lda: $(OUT)/corpus.done
	lda-train $(OUT)/corpus.mm --topics $(TOPICS) -o $@

# One stamp stands for the three files, or make -j would run the command once for each.
$(OUT)/corpus.done: $(OUT)/english.jsonl
	lda-corpus $< --field text -o $(OUT)/corpus
	touch $@

$(OUT)/english.jsonl: $(call parts,english)
	$(concatenate)

$(OUT)/parts/english.%-of-$(SHARDS): $(LANGUAGES) $(CRAWL) | $(OUT)/parts $(if $(TEST),$(OUT)/gate.json)
	ft-predict $^ --field text --keep en --shard $*/$(SHARDS) -j 1 -o $@

# A gate, if TEST names labelled lines. It writes nothing when it fails, so a second make fails too.
$(OUT)/gate.json: $(LANGUAGES) $(TEST) | $(OUT)/parts
	ft-eval $^ --fail-under 0.9 -o $@

$(OUT)/parts:
	mkdir -p $@
