PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: help install test demo data bench meaning reproduce model

help:  ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-10s %s\n", $$1, $$2}' Makefile

install: $(INSTALLED)  ## Install amtool and its test tools in .venv; TORCH_INDEX=URL picks torch's build

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) $$(grep '^torch==' constraints.txt)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

test: $(INSTALLED)  ## Lint, check the types and run the tests; AMTOOL_DATA=DIR adds those on real corpora
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

demo: $(INSTALLED)  ## Parse two sentences with the bundled model
	echo 'The shy cat wants to eat.' | $(BIN)/amtool parse --to penman
	echo 'Which book did Ada give to the owl?' | $(BIN)/amtool show

data: $(INSTALLED)  ## Lay out data/: links to the corpora in DATA=DIR, and dm-derived from eds
	$(BIN)/python scripts/lay_out_data.py '$(DATA)' data

bench: $(INSTALLED)  ## Measure speed and memory beside spaCy and smatch; DATA=DIR holds eds/
	$(BIN)/python -m benchmarks.speed $(if $(DATA),--data '$(DATA)') $(if $(MODEL),--model '$(MODEL)') \
		$(if $(PRESET_MODEL),--preset-model '$(PRESET_MODEL)') $(ARGS)

meaning: $(INSTALLED)  ## Check that graphs keep values and negation; DATA=DIR holds corpora/ and text/
	$(BIN)/python -m benchmarks.meaning $(if $(DATA),--data '$(DATA)') $(if $(MODEL),--model '$(MODEL)') $(ARGS)

reproduce: $(INSTALLED)  ## Run the paper's Table 1 on the corpora in DATA=DIR, or small on fixtures/
	$(BIN)/python -m scripts.reproduce $(if $(DATA),--data '$(DATA)') \
		$(if $(PRESETS),--presets '$(PRESETS)') $(if $(SEEDS),--seeds '$(SEEDS)') \
		$(if $(VECTORS),--vectors '$(VECTORS)') $(if $(ENCODER),--encoder '$(ENCODER)') \
		$(if $(SPACY),--spacy '$(SPACY)') $(ARGS)

model: $(INSTALLED)  ## Rebuild the bundled models from the corpora in DATA=DIR
	$(BIN)/python -m scripts.bundle $(if $(DATA),--data '$(DATA)') $(ARGS)
