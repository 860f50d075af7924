site_name: fastrank
theme: readthedocs
strict: true
nav:
  - index.md
  - tutorial.md
  - Games:
      - files.md
      - your-own-table.md
      - games.md
  - Ranking:
      - methods.md
      - ratings-through-time.md
      - dynamic-model.md
      - walkers.md
      - bayes.md
      - bcs.md
  - Working with a ranking:
      - results.md
      - intervals.md
      - comparing.md
      - sweeps.md
      - what-ifs.md
  - Predicting:
      - predicting.md
      - forecasts.md
      - competitions.md
      - brackets.md
      - forecast-models.md
  - Testing methods:
      - studies.md
      - backtests.md
      - long-runs.md
  - reference.md
  - benchmarks.md
  - architecture.md
validation:
  omitted_files: warn
  anchors: warn
hooks:
  - scripts/docs_reference.py
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_options: { warn_unknown_params: false }
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            filters: ["!^_"]
            separate_signature: true
