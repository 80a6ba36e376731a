# Applies to every page, under its theme's rules and your own. It holds only the standards and
# habits that many generators and highlighters share.

# Names that usually mean something. Unlike junk, a match that holds content stays.
hints:
  main: [main, '[role="main"]', article]
  chrome:
    - nav
    - dialog
    - noscript
    - '[role="navigation"]'
    - '[role="search"]'
    - '[role="banner"]'
    - '[role="contentinfo"]'
    - '[role="tooltip"]'
    - '[role="menu"]'
    - '[role="toolbar"]'
    - 'header:not(main *, article *, section *, [role="main"] *)'
    - 'footer:not(main *, article *, section *, blockquote *, figure *, [role="main"] *)'
    - 'footer:not(article *, blockquote *, figure *):has(a[href="/"])'  # `main` may wrap the whole site
    - 'div#footer'
    - 'div.footer:not(main *, article *, [role="main"] *)'
    - '[hidden]:not([hidden="until-found"], [role="region"], [role="tabpanel"])'
    - 'div[aria-hidden="true"]:not([role="region"], [role="tabpanel"])'
    - '[style*="none"]:is([style*="display:none"], [style*="display: none"]):not([role="tabpanel"])'
    - .cookie-banner
    - .cookie-consent
    - .skip-link
    - 'div[class*="breadcrumb"]:has(+ h1)'  # a trail of one step has no link
    - .dropdown-menu
    - .dropdown-panel
    - .article-footer
    - .article-meta
    - .reading-time
    - .post-info
    - .post-meta
    - .post-copyright
    - 'div[class*="meta"]:has(a:is([rel~="tag"], [href*="/tags/"], [href*="/categories/"])):not(:has(p))'
    - 'header > div.metadata:has(time)'
    - 'section.comments:has(> #disqus_thread)'
    - .last-updated
    - 'label[role="button"]'
    # Controls that are left off paper. Without them, such a box may be a notice that matters.
    - '.noprint:has(> button)'
    - '.no-print:has(> button)'
    - '.d-print-none:has(> button)'
    - '.hidden-print:has(> button)'
    - .printfooter
    - .nocontent  # marks boilerplate for search engines
  menus:
    - aside
    - footer
    - 'header:not(article *):has(a[href="/"])'
    - form
    - 'div[class*="tags"]:has(a:is([rel~="tag"], [href*="/tags/"]))'
    - 'ul[class*="tags"]:has(a:is([rel~="tag"], [href*="/tags/"]))'
    - .sidebar
    - .breadcrumb
    - .breadcrumbs
    - .pagination
    - .prev-next
    - div.page-navigation
    - 'div[class*="print:"]:is([class~="print:hidden"], [class~="print:_hidden"])'
    - 'ul:has(> li > a[hreflang][lang])'  # this page in other languages
    # Under the title, a list of whole pages is what a chapter has to say.
    - 'div.toc:not(:is(h1, .titlepage) ~ :has(a[href]:not([href*="#"])))'
    - 'div[class*="-toc"]:not(:has(a[href]:not([href*="#"])))'
    - 'div#toc'
    - .table-of-contents
    - 'a[rel]:is([rel~="prev"], [rel~="next"], [rel~="edit"]):not(p *)'
    - 'a[href*="/edit/"]:not(p *, li *, td *, dd *)'
  permalinks:
    - a.headerlink
    - a.header-anchor
    - a.hash-link
    - a.anchor-link
    - a.heading-anchor
    - 'a[href="#top"]:is(h1 *, h2 *, h3 *, h4 *, h5 *, h6 *)'

junk:
  tags: [select]
  classes:
    # Icon fonts, and text for screen readers
    - material-icons
    - screen-reader-text
    # Line numbers and copy buttons
    - linenos
    - lineno
    - line-numbers-rows
    - linenumber
    - copybutton
    # What MathJax drew from a formula whose TeX stands beside it
    - MathJax_Preview
    - MathJax_Display
  selectors:
    - 'svg:not(:has(text, p, span))'  # a diagram's labels stay
    - '[role="dialog"]'
    - 'table[summary^="Navigation " i]:has(a[accesskey])'  # the bars above and below a chapter
    - div.search-noresults + div.search-results  # what a script fills, beside the page's text
    - span.MathJax
    - 'h2#footnote-label'
    - '.sr-only:not(td *)'  # in a cell it says what an icon shows
    - '.visually-hidden:not(td *)'
    - .chroma .ln
    - .footnote > .backrefs
    - pre span.line-numbers
    - 'span[aria-hidden="true"]:is(pre *, h1 *, h2 *, h3 *, h4 *, h5 *, h6 *)'
    # A button stays where it is part of a sentence, or is the question of an accordion.
    - >-
      button:not(p *, [role="tab"], [aria-expanded][aria-controls]:not([aria-label], [title]),
      :is(h2, h3, h4, h5, h6, dt) > [aria-expanded])

skip:
  redirect stub: {select: 'meta[http-equiv="refresh" i][content*=";"]', max_chars: 500}
  404 page: {path: [/404.html, /404/index.html], max_chars: 500}

code:
  titles: [.highlight .filename, .code-block-caption]
  language_attributes: [data-lang, data-language]
  language_classes:
    - '(?:^|\s)(?:language|lang|highlight-source|mw-highlight-lang)-(\S+)'
    - '(?:^|\s)highlight-([\w+#]\S*)'
    - '(?:^|\s)(?:brush:\s*|sourceCode\s+(?:numberSource\s+)?|src\s+src-)([\w+#-]+)'
    - '^code ([\w+#-]+) literal-block$'
    - '(?:^|\s)hljs ([a-z][a-z0-9+#]*)$'
    # Alone or after `highlight`, a class counts only if it is a language that everyone knows.
    - >-
      (?:^|\bhighlight )(bash|c|c\+\+|cmake|console|cpp|csharp|css|dart|diff|dockerfile|elixir|go|graphql|groovy|haskell|html|ini|java|javascript|js|json|jsx|kotlin|lua|makefile|markdown|mermaid|nginx|perl|php|powershell|py|pycon|python|ruby|rust|scala|scss|sh|shell|sql|swift|toml|ts|tsx|txt|typescript|xml|yaml|yml)(?: hljs)?$
  no_language: [default, none, nohighlight, fallback, undefined, wrap, wrapper, container, box]

admonitions:
  boxes:
    - .admonition
    - .markdown-alert
    - div.callout
    - >-
      div.alert[class*="alert-"]:not(.alert-dismissible, [class*="cookie"], [hidden],
      [aria-hidden="true"], [style*="none"])
    - 'div.note:is(.info, .success, .warning, .danger, [class*=" note-"])'
  titles: [.admonition-title, .markdown-alert-title, .callout-title]

tabs:
  # ARIA tabs, and the three ways to build tabs from radio buttons
  labels:
    - '[role="tab"]'
    - 'input[type="radio"] + label'
    - 'input[type="radio"] + div > label'
  panels:
    - '[role="tabpanel"]'
    - .tab-pane
    - 'input[type="radio"] + label + div'
    - 'input[type="radio"] + div:has(> label) + div > div'
    - 'div:has(> input[type="radio"] + label:last-child) + div > div'

tasks:
  boxes: ['input[type="checkbox" i]:not(.toggle)']
  done: ['[checked]']

rename:
  - {select: ['[role="table"]:not(table)', '[role="grid"]:not(table)'], to: table}
  - {select: ['[role="row"]'], to: tr}
  - {select: ['[role="cell"]', '[role="gridcell"]'], to: td}
  - {select: ['[role="columnheader"]', '[role="rowheader"]'], to: th}

footnotes:
  - '[role="doc-footnote"]'
  - '[role="doc-endnote"]'
  - 'li[id]:is([id^="fn"], [id^="#fn"], [id^="user-content-fn"], [id^="footnote"])'
  - 'ol.references > li[id]'
  - '.footnotes li:is([id], :has(> [id^="fn"]))'
  - .footnote[id]:not(a, sup)
  - div.footnote-definition

math:
  - math
  - mjx-container.MathJax
  - .katex-display
  - .katex
  - .math
  - .arithmatex
  - 'script[type^="math/tex"]'
