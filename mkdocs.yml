site_name: fastrank
theme: readthedocs
strict: true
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
