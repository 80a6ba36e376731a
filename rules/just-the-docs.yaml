# Jekyll with the Just the Docs theme.
detect: ['link[href*="just-the-docs"]', 'script[src*="just-the-docs"]']

main: ['div#main-content > main', 'div#main-content']
junk:
  classes: [anchor-heading, rouge-gutter]
  selectors:
    - 'div#main-content > footer'
    - 'ul#markdown-toc'
    - 'ol#markdown-toc'
    # Its heading, or the fold around it
    - '.text-delta:has(+ #markdown-toc)'
    - 'details:has(> .text-delta + #markdown-toc)'
    # The list of child pages
    - 'hr + h2.text-delta:not([id])'
    - 'hr + h2.text-delta:not([id]) + ul'
    # The theme's compression breaks the tags around numbered code: it leaves a piece of one as
    # text, and the rest of the page, with its footer, in the last cell.
    - .highlight:has(> code > .table-wrapper):not(pre)
    - 'td hr + footer'
keep: ['.highlight:not(pre) > code > .table-wrapper']
code:
  no_language: [plaintext]  # what Jekyll calls code that names none
skip:
  404 page: {path: 404.html, max_chars: 500}
admonitions:
  # A site names its own callouts; these are the names in the theme's manual.
  boxes: [p.note, p.warning, p.important, p.new, p.highlight]
  titles: ['blockquote[class$="-title"] > p:first-child']
math_in_text: true
