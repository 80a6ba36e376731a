# Starlight, the documentation theme of Astro.
detect: ['meta[name="generator"][content^="Starlight"]', div.sl-markdown-content]

main: ['main h1#_top, main .hero .tagline, main .sl-markdown-content']
junk:
  classes: [sl-anchor-link]
  selectors: [.ec-line > .gutter, .expressive-code .copy, .ec-section summary]
skip:
  404 page: {path: 404.html, max_chars: 500}
code:
  titles: [.expressive-code figcaption.header]
admonitions:
  boxes: [.starlight-aside]
  titles: [.starlight-aside__title]
