site_name: byline
theme: readthedocs
nav:
  - index.md
  - quickstart.md
  - How to: [data.md, training.md, estimate.md, trends.md, coordination.md, review.md, report.md, images.md, scaling.md]
  - Concepts: [scores.md, bundled-model.md, responsible-use.md, stout2018.md, joo2019.md, benchmarks.md]
  - Reference: [reference.md, api.md, code.md]
validation:
  links:
    not_found: info # a few lead out of docs/, and the tests check them all
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            members_order: source
