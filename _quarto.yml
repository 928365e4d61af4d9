project:
  type: website
  output-dir: _docs

format:
  html:
    theme: default  # uses no web fonts
    css: styles.css
    toc: true
    html-math-method: mathml  # needs no script from elsewhere
    code-overflow: scroll
    grid:
      body-width: 900px
      margin-width: 200px

filters: [readme-links.lua]

website:
  title: yield_kmeans
  page-navigation: true
  search: true
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - text: Home
        href: index.ipynb
      - guides/01_tutorial.ipynb
      - section: The method
        contents:
          - examples/01_six_days.ipynb
          - auto: "method/*.ipynb"
          - guides/11_playground.ipynb
      - section: Guides
        contents:
          - auto: "guides/0[2-7]_*.ipynb"
      - guides/08_reference.ipynb
      - guides/09_benchmarks.ipynb
      - guides/10_limits.ipynb
      - section: "Inside: the history"
        contents:
          - auto: "history/*.ipynb"
      - section: "Inside: the routes"
        contents:
          - auto: "routes/*.ipynb"
      - section: "Inside: the yield model"
        contents:
          - auto: "model/*.ipynb"
      - section: "Inside: showing results"
        contents:
          - auto: "show/*.ipynb"
          - auto: "report/*.ipynb"
      - section: "Inside: the engine"
        contents:
          - auto: "engine/*.ipynb"
          - examples/02_simulated.ipynb
          - 00_package.ipynb
