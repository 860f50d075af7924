site_name: fastrank
theme: readthedocs
strict: true
nav:
  - index.md
  - tutorial.md
  - Games:
      - games.md
      - files.md
  - Ranking:
      - methods.md
      - ratings-through-time.md
      - walkers.md
      - bayes.md
      - bcs.md
      - sweeps.md
      - intervals.md
  - Predicting:
      - predicting.md
      - forecasts.md
      - competitions.md
      - brackets.md
      - forecast-models.md
      - studies.md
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
