format: jb-book
root: chapters/welcome
parts:
  - caption: Before you start
    chapters:
      - file: chapters/setup
      - file: chapters/notation
      - file: chapters/data
  - caption: Chapters
    numbered: 2
    chapters:
      - file: chapters/population
      - file: chapters/anomalies
      - file: chapters/shrinkage
      - file: chapters/cross-validation
      - file: chapters/likelihood
      - file: chapters/simulation
      - file: chapters/comparisons
      - file: chapters/changepoints
      - file: chapters/solvers
      - file: chapters/your-data
  - caption: Reference
    chapters:
      - file: chapters/glossary
      - file: chapters/api
      - file: chapters/instructors
      - file: chapters/credits
      - file: chapters/references
