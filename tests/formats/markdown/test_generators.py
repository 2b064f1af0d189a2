"""What is translated in each generator's Markdown. The words between « and » are, and nothing else."""

import re

import pytest

from benchmarks.pseudo_engine import accented
from mtrain_markup.cli.main import main
from mtrain_markup.formats.markdown.dialects import dialect_at
from tests.formats.accenting import accenting, assert_translates, findings
from tests.formats.developer import replacing, translation
from tests.formats.documents import saved

MKDOCS = [
    '??? info inline end "«Click me»"\n\n    === "«One»"\n\n        «Text.»\n\n\n        «More.»\n\n            code\n',
    "- «Item»\n\n    !!! note\n        «Body»\n",
    "/// details | «Read this»\n    type: warning\n\n«Body»\n///\n\n/// html | div.result\n«Body»\n///\n",
    "«Apple»\n«Pear»\n:   «Some fruit.»\n\n    «More fruit.»\n",
    "«Cheap.»[^a]\n\n[^a]: «For children.»\n\n    «And for dogs.»\n",
    "::: package.module\n    options:\n      members:\n        - open\n\n«Text»\n",
    '--8<-- "some file.md"\n\n--8<--\nfirst\nsecond\n--8<--\n',
    "«Press» ++ctrl+del++ «or» :material-clock:{ .lg .middle } «and» ==«mark»== «it» {++«again»++}.\n",
    '[«Go»](a.md){ .md-button target="_blank" }\n\n«Text»\n{ .annotate }\n\n*[HTML]: «Hyper Text»\n',
    '<div class="grid" markdown>\n- **«Fast»** «tools»\n</div>\n',
    "«See» [pkg.Thing][].\n",
    "«Cheap.»[^the fare]\n\n[^the fare]:\n    «For children.»\n\n    - «And dogs.»\n",
    '«See» [«this»](a.md "«One»"){ .big } «or» [«that»](b.md){ title="«The tip»" rel="next" }.\n',
    '«See» [«this»](a.md "«The» \\"«old»\\" «pier»").\n',
    "!!! tip «Quicker drying»\n\n    «Text»\n",
]
MDX = [
    "import {a,\n  b} from './x'\nexport function Foo() {\n  let it\n\n  return <p>Don't</p>\n}\n\n«Text»\n",
    "<Tabs values={[{value: 'a > b'},\n\n]}>\n"
    '    <TabItem value="mac" label="«On Mac»">\n        «Text»\n    </TabItem>\n</Tabs>\n',
    '«Use» <Badge text="«new»" type="tip" style={{color: "red"}} /> «here».\n',
    ":::tip[«Good» *«idea»*]{.wide}\n«Body»\n:::\n\n::: warning «Take care» {open}\n- «Item»\n:::\n",
    '{/* a comment\n\nthat goes on */}\n\n<CodeBlock language="js">\n  let it be\n</CodeBlock>\n',
    "<Tabs title={'«Start»'} values={[{label: '«Pie»', value: 'pie'}]} code={`{title: 'No'}`} />\n",
    "```mdx-code-block\n<Tabs>\n«Text»\n</Tabs>\n```\n",
]
SHORTCODES = [
    '{{< figure src="a.png"\n  alt="«A pier»" class="wide one" >}}\n',
    '{{< tabs >}}\n    {{< tab name="«First»" >}}\n    «Text»\n    {{< /tab >}}\n{{< /tabs >}}\n',
    '{{< tab codelang="bash" >}}\necho hello\n{{< /tab >}}\n\n{{< flow >}}\nStart --> Save\n{{< /flow >}}\n',
    '{{% notice tip "«Take care»" %}}\n«Text»\n{{% /notice %}}\n\n{{< details "«More»" >}}\n',
    '«Open» {{< term text="«shared volumes»" id="pod" >}} «beside» [«containers»]({{< relref "a b.md" >}}).\n',
    "{{< note >}} «Starts here.»\n\n«Ends here.» {{< /note >}}\n",
    '{% highlight ruby %}\nputs it\n\nend\n{% endhighlight %}\n\n{% include a.html caption="«Nice view»" %}\n',
    '{{% alert title="«Warning»" color="warning" %}}«Hot.»{{% /alert %}}\n',
    '«See» {{< tip title="«A hint»" >}}«this»{{< /tip >}} «or» {{</* figure alt="Shown" */>}}.\n',
    '{% include note.html content="«Shut the door.»" %}\n',
    "> [!tip]- «Quicker drying»\n> «Hang them up.»\n",
    "«See» [[Other note|«that one»]] «and» ![[a.png|100]] %%not this%% «now». ^block-1\n",
]
MYST = [
    "````{admonition} «Title»\n:class: tip\n\n```{code-block} py\n:caption: «Sample»\nprint it\n```\n«Text»\n````\n",
    ":::{figure} a.png\n---\nalt: «A fish»\nwidth: 20px\n---\n«Caption»\n:::\n",
    "(first-label)=\n«Text»\n\n% a comment\n",
    "```{toctree}\n:caption: «Contents»\n«First page» <one>\ntwo\n```\n",
    "«Press» {kbd}`Ctrl+Del`, «see» {ref}`«the guide» <intro>` «and» {py:func}`open_it`.\n",
    "```{card}\n:img-alt: «A rocket»\n«Header»\n^^^\n«Body»\n```\n",
    '```{csv-table} «Treats»\n:header: "«Name»", «Cost»\n\n"«Frog, crunchy»", 3\n«Ice», «free»\n```\n',
    '```{csv-table}\n:header: «Name»|«Cost»\n:delim: "|"\n\n«Frog, crunchy»| «The best one»\n```\n',
    "```{csv-table}\n:delim: ;\n:header: «Name», «Cost»\n\n«Frog, crunchy»;«free»\n```\n",
    "```{eval-rst}\n.. note:: «Mind» ``this``.\n   :class: wide\n\n   - «See» :ref:`«it» <intro>`.\n   - «Run»::\n\n"
    "         make it\n\n     «Done.»\n\n.. autoclass:: one.Thing\n   :members: open,\n      close\n\n"
    ".. a comment\n   goes on\n\n.. tip::\n   «Right below.»\n\n>>> print it\nit\n\n"
    "=== ===\none two\n=== ===\n\n«The end.»\n```\n",
    "```{eval-rst}\n*   .. autoclass:: Choice\n       :noindex:\n\n*   «Or» ``this``.\n```\n",
    "```{versionadded} 3.0 «Now faster.»\n```\n\n```{math}\nforce = mass\n```\n",
]
FORMULAS = [
    "«For» $u \\in Set \\setminus \\{v\\},$ «and for» $a_i,$ «it holds, and costs» $5,$6 «or» $7 «there».\n",
    "«If» $a * b$, $2x + y$, $ a + b $, \\(mass * it\\) «or» $`size`$ «is» *«small»*.\n",
    "$$\nforce = mass\n\n- speed\n$$ (label)\n\n\\begin{align}\nfirst &= second\n\\end{align}\n",
    "$$\npull\n- drag\n$$.\n\n\\begin{tikzpicture}\n\\draw (first) circle;\n\\end{tikzpicture}\n",
    "- «Cheap» $$\n- «Dear» $$\n",
    "«Open» D:\\ «or» C:\\temp\\ «now».\n",
    "«It costs» $5 «and» $6 \\(«see below»\\).\n",
    "«Open» C:\\temp\\sample «or» docs\\notes «with this tool».\n",
]
FRONT_MATTER = [
    "---\n:og:description: «All about beans»\n:og:type: article\n---\n",
    "---\ndc/id: first\ntitle: «Beans»\n---\n",
    "---\n{title: «Beans», layout: home}\n---\n",
    "---\nhero:\n  tagline: '«Fast»'\n  actions:\n    - {text: «Start», link: go}\nlayout: home\ntags: [one]\n---\n",
    "---\ndescription: |\n  «Sow them.»\n  «Pick them.»\n\n  «Eat them.»\nslug: beans\n---\n",
    "\n---\ntitle: 🚀 «Launch»\nlabel: &own «Beans»\ntext: ./some/file\n---\n",
    "---\nmenu:\n  main: {name: «Pods», parent: top}\n---\n",
    "---\nmyst:\n  html_meta:\n    description lang=en: «All about it»\n---\n",
    '{\n\t"title": "«Beans»",\n\t"layout": "some post"\n}\n\n«Text»\n',
    "Title: «Beans»\nSummary: «Sow them»\nTemplate: wide.html\nTags: one\n    two\n\n«Text»\n",
    "«Note: it is hot.»\n\n«Title: none»\n",
    '+++\ncover = { image = "field", alt = "«A field»" }\n"title" = "«Beans»"\n+++\n',
    '+++\nlinkTitle = "«Beans»"\n[params.cover]\n  alt = \'«A field»\'\n  file = "field"\n+++\n',
]
LINKS = [
    "«See» [«it»][the $x$ axis] «or» [«that»][@doe at home].\n\n[the $x$ axis]: a.md\n[@doe at home]: b.md\n",
    "*[«Mind»*](a.md)\n",
    '[«Go»](a.md\xa0"b")\n',
    '«See» [«this»](a.md "«The tip»") «and» [«that»][b].\n\n[b]: b.md "«The guide»"\n\n[//]: # "a comment"\n',
    "«Open the» [«main page»][elsewhere] «and» [«this»](a.md), «in» [«brackets»].\n",
]


@pytest.mark.parametrize("page", MKDOCS + MDX + SHORTCODES + MYST + FORMULAS + FRONT_MATTER + LINKS)
def test_a_page_without_a_configuration(tmp_path, page):
    assert_translates(tmp_path, "a.md", page)


@pytest.mark.parametrize(
    "page",
    [
        "«Use» --[no-]bail, --[no]color=never «or» --with[out]-docs -- [«see»] «below».\n",
        "«It is numbered(mostly from» 1 «to» 6, «but not in this case) by» range(1, 7).\n",
        "«Fixed in» some-owner/the.repo#12 «and/or later».\n",
        "«Text»\nrating:: «good»\n**due-date**:: «soon»\n«More» [mood:: «fine»] «and» (place:: «home»).\n",
        "«True» [@doe:book, pp. 3-5; -@roe, chap. 2], «also» [«see» -@doe, p. 3 «and others»] «in» @fig:plot.\n",
        "«Ask» [@doe «about it»](a.md).\n",
        "| «Apple» | `a|b` | 3\n| «Pear» | {{ price | round }} «each» |\n",
        "import A from './a'\n\n«import taxes are high.»\n\n«Add» \\(tax\\%\\).\n",
        "Date read:: «today»\n",
        "=== '«Other way»'\n\n    «Inside.»\n",
        "% a private comment\n% in two lines\n\n«Text»\n",
        ":field name: «Text»\n:other one: «More»\n",
        "(label)=\n:author: «Text»\n:last seen at: «More»\n",
        '{{< figure src=pier alt=«Jetty» caption=false link="a title=b" >}}\n\n{% include a.html alt=variable %}\n',
    ],
)
def test_keys_and_references_are_kept(tmp_path, caplog, page):
    assert_translates(tmp_path, "a.md", page)
    assert "damaged" not in caplog.text


@pytest.mark.parametrize(
    "page",
    [
        '<Hero ctaText="«Start»" img-alt="«A pier»" heading="h2" header="true" textColor="red" title="a.js" />\n',
        "<Card\n  // a comment\n  title={`«Quick» «start»`}\n/>\n\n«Click» <Icon>home</Icon> «or» <TeX>mass</TeX>.\n",
        "---\nheroText: «Grow»\nfig-cap: «Pods»\nlabel: intro\nheader:\n  teaser: beans-small\n---\n",
        '«See» {{< figure src=a.png alt=«Jetty» >}} «and» {{< a title="«One»" alt="«Two»" >}} «now».\n',
        '{{< figure "a.png" "«A jetty»" "wide" >}}\n\n{{< qr text="secret" alt="«Code»" />}}\n',
        '{{< img caption="«By» [«the club»](more/boats), <b>«at dawn»</b>" >}}\n',
        "{{< columns >}}\n«Use the» --force «option».\n<--->\n«Right»\n{{< /columns >}}\n",
        ':material-help:{ title="«More»" } «or» :smile:{ title="«Happy»" .big }\n',
        '![«Pier»|100x145](a.png){#fig-pier fig-alt="«A grey one»" fig-align="left"}\n',
        "::card\n---\nicon: some icon\ntitle: «Nice»\n---\n«Body»\n\n#footer\n«More»\n::\n",
        ':::image type="content" source="a.png" alt-text="«A jetty»":::\n\n::: mermaid\ngraph LR\n  a --> b\n:::\n',
        '> [!div class="next"]\n> [«Next»](a.md)\n\n[!INCLUDE [intro](a.md)]\n\n> [!my own] «Title»\n> «Body»\n',
        '```admonish warning title="«Loss»"\n«Body»\n```\n\n```ad-note\ntitle: «Care»\ncollapse: open\n\n«Body»\n```\n',
        "::: tabs#fruit\n@tab «Apple»\n«Sweet.»\n:::\n\n%% a comment\n\nthat goes on %%\n",
    ],
)
def test_text_is_told_from_settings_and_code(tmp_path, caplog, page):
    assert_translates(tmp_path, "a.md", page)
    assert "damaged" not in caplog.text


@pytest.mark.parametrize(
    "page",
    [
        '<p data-if="a > b" {{ "on" if seen > limit }} data-id="one">«Text»</p>',
        "<a ${ seen > limit ? 'on' : '' } [% IF seen > limit %]hidden[% END %]>«Text»</a>",
        '<li <c:if test="${seen > limit}">class="wide"</c:if>>«Text»</li>',
        "{#if seen > limit}<p on:click={() => seen > limit}>«Text»</p>{/if}",
        "@foreach ($all as $one)\n<p><input @if($seen > $limit) checked @endif> «Text»</p>\n@endforeach",
        '<p><ion-icon>heart</ion-icon> <i class="icon">search</i> «or» <span class="icon">«Go home»</span></p>',
        '<div class="nav-icon">menu</div><div class="mermaid">graph LR</div><p class="math">«Algebra»</p>',
        "@switch (kind) {\n  case Kind.One:\n    var total = 3;\n    <p>«Text»</p>\n    break;\n}\n",
        '<svg><text systemLanguage="fr">Bonjour</text><text aria-valuetext="«half»">«Hello»</text></svg>',
    ],
)
def test_code_in_html_is_kept(tmp_path, caplog, page):
    assert_translates(tmp_path, "a.html", page)
    assert "left untranslated" not in caplog.text


@pytest.mark.parametrize(
    "page", ["_«Mind» _«this»_ «now»_\n", "__«Mind», __«this»__, «now»__\n", "*«Mind» *«this»**\n"]
)
def test_emphasis_inside_its_like_stays_there(tmp_path, caplog, page):
    assert_translates(tmp_path, "a.md", page)
    assert "no text" not in caplog.text


def test_a_label_with_a_generators_markup_still_finds_its_link(tmp_path):
    page = "[The $x$ axis]\n\n[the $x$ axis]: a.md\n"
    assert translation(tmp_path, "a.md", page, using=accenting()).startswith("[Thé $x$ áxís][The $x$ axis]\n")


def test_a_link_by_the_words_of_a_heading_follows_it(tmp_path):
    found = translation(tmp_path, "a.md", "See [Pack up][] or `][Pack up]`.\n\n## Pack up\n", using=accenting())
    assert found == "Séé [Páck úp][Páck úp] ór `][Pack up]`.\n\n## Páck úp\n"


def test_a_heading_in_html_keeps_the_id_that_github_gives_it(tmp_path):
    source = '[Go](#pack-up)\n\n<h2 align="center">Pack up</h2>\n'
    found = translation(tmp_path, "a.md", source, using=accenting())
    assert '<h2 align="center">Páck úp<a id="pack-up"></a></h2>' in found
    assert findings(tmp_path, source, found) == []


def test_a_key_in_a_vault_may_have_several_words(tmp_path):
    (tmp_path / ".obsidian").mkdir()
    assert_translates(tmp_path, "a.md", "Date read:: «today»\nnext step::\n")


def test_razor_is_kept(tmp_path):
    page = (
        '@model Shop.Basket\n@{\n  var title = "Basket";\n}\n@* a note *@\n@if (count < limit(one)) {\n'
        "<p>«Only» @(limit - count) «more for» @Html.Raw(owner).</p>\n} else {\n<p>«Full»</p>\n}\n"
    )
    assert_translates(tmp_path, "a.html", page)


@pytest.mark.parametrize(("closing", "is_error"), [("::::", False), (":::", True)])
def test_check_finds_a_shortened_fence(tmp_path, closing, is_error):
    page = "::::tabs\n:::tip\n{}\n:::\n{}\n"
    source = saved(tmp_path, page.format("It is hot.", "::::"), "en.md")
    target = saved(tmp_path, page.format("Es ist heiß.", closing), "de.md")
    assert (main(["check", str(source), str(target), "--langs", "en", "de"]) == 3) == is_error


@pytest.mark.parametrize("page", [MKDOCS[0], MDX[1], MYST[1], FRONT_MATTER[1]])
def test_other_line_ends(tmp_path, page):
    assert_translates(tmp_path, "a.md", page.replace("\n", "\r\n"))


@pytest.mark.parametrize(("opening", "closing"), [("$$", "$$"), ("\\[", "\\]")])
def test_a_formula_that_starts_in_a_sentence_has_no_list(tmp_path, opening, closing):
    found = translation(tmp_path, "a.md", f"Thus {opening}\npull\n- drag\n{closing} holds.\n", using=accenting())
    assert found.split() == ["Thús", opening, "pull", "-", "drag", closing, "hólds."]


@pytest.mark.parametrize(
    "page",
    [
        "    Shut the door if $t \\le t_{0}$ holds.\n",
        "% Shut the door.\n",
        "{% picture door.jpg --alt A wooden door %}\n",
        "<Figure caption={<b>door</b>} wide={a > b && c < d} />\n",
        "{% note info Shut the door now %}\n",
        '{{ figure(src="a.png", alt="Door") }}\n',
        "+-----+---+\n| Shut the door. |\n+-----+---+\n",
        "```sh [With the other tool]\nmake\n```\n",
        "<div><svg><text><![CDATA[Loaves]]></text></svg></div>\n",
        "---\ntitle: Beans: peas\n---\n",
        "{::nomarkdown}\n<p>Shut the back door.</p>\n{:/}\n",
        "<textarea>Shut the door.</textarea>\n",
        '<div data-confirm="Shut the door?" class="Big Box" data-id="some thing">«Go»</div>\n',
        '<script type="application/ld+json">{"description": "Shut the door."}</script>\n',
        "```{own-box}\nShut the door.\n```\n",
        "\\begin{theorem}\nAll is well.\n\\end{theorem}\n",
        '«See» <Hint more="Shut the door" title="«Two words»">«this»</Hint>.\n',
        '«See» {{< hint more="Shut the door" title="«Two words»" >}}«this»{{< /hint >}}.\n',
    ],
)
def test_prose_that_is_left_is_named(tmp_path, caplog, page):
    assert_translates(tmp_path, "a.md", page)
    assert caplog.text.count("is left untranslated") == 1


@pytest.mark.parametrize(("prop", "count"), [("status", 1), ("icon", 0)])
def test_one_word_in_an_unknown_prop_is_named(tmp_path, caplog, prop, count):
    assert_translates(tmp_path, "a.mdx", f'<Badge {prop}="Rocket" size="small" />\n\n«Text»\n')
    assert caplog.text.count("is left untranslated") == count


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("a.md", "«So» \\(net rate\\) «is» \\(a = b / c\\) \\[«sic»\\].\n\n\\[force\\]\n"),
        ("a.md", "---\nmath: true\n---\n«So» \\(rate\\) «is».\n"),
        ("a.md", "«A name» \\(«optional»\\) «is» \\(size = 5\\) \\(«see below»\\).\n"),
        ("a.html", "<p>«So» \\(rate\\) «is» \\[force\\]</p>\n"),
    ],
)
def test_one_word_is_a_formula_where_a_page_has_formulas(tmp_path, name, page):
    assert_translates(tmp_path, name, page)


def test_one_word_that_may_be_a_formula_is_left_and_named_but_a_person_may_translate_it(tmp_path, caplog):
    assert_translates(tmp_path, "a.md", "«So» `\\(code\\)`\n\n«So» \\(rate\\) «is».\n")
    assert "line 3: '\\(rate\\)' is left untranslated: it may be a formula" in caplog.text and "code" not in caplog.text
    assert findings(tmp_path, "A name \\(optional\\)\n", "Ein Name \\(nach Wahl\\)\n") == []


def test_the_terms_of_a_glossary_are_named(tmp_path, caplog):
    assert_translates(tmp_path, "a.md", "```{glossary}\n`oven.py`\n  «The code.»\n\nRye loaf\n  «A dark one.»\n```\n")
    assert "line 5: 'Rye loaf' is left untranslated: it is a term of a glossary" in caplog.text


def test_one_word_is_a_formula_where_a_site_has_formulas(tmp_path):
    saved(tmp_path, "markdown_extensions:\n  - pymdownx.arithmatex\n", "mkdocs.yml")
    assert_translates(tmp_path / "docs", "a.md", "«So» \\(rate\\) «is».\n")


@pytest.mark.parametrize(
    "page",
    [
        "a. «Wash it»\n   «well»\nb. «Dry it»\n",
        "1. «Choose»\n   (i) «the red»\n   (ii) «the blue»\n",
        "#. «Wash it»\n#. «Dry it»\n",
        "«A. Miller met»\n«T. Baker there.»\n",
    ],
)
def test_a_lettered_list_keeps_its_letters(tmp_path, page):
    found = translation(tmp_path, "a.md", re.sub("[«»]", "", page), using=accenting())
    expected = re.sub("«(.*?)»", lambda words: accented(words[1]), page)
    assert found.split() == expected.split()
    assert re.findall(r"(?m)^ *\(?[a-z#]+[.)]", found) == re.findall(r"(?m)^ *\(?[a-z#]+[.)]", page)


def test_a_list_of_classes_is_no_prose(tmp_path, caplog):
    assert_translates(tmp_path, "a.md", '<div class="admonition info inline end" markdown>\n\n«Text»\n\n</div>\n')
    assert "is left untranslated" not in caplog.text


def test_a_remark_after_a_files_name_in_the_title_of_code_is_translated(tmp_path):
    saved(tmp_path, "", "docusaurus.config.js")
    assert_translates(tmp_path / "docs", "a.md", '```js title="app.config.js («for old ovens»)"\nheat()\n```\n')


def test_a_translated_parameter_is_no_damage(tmp_path, caplog):
    assert_translates(tmp_path, "a.md", '{{< details "«More»" >}}«Text»{{< /details >}}\n\n[«Go»]{title="«There»"}\n')
    assert "damaged" not in caplog.text


def test_only_mdx_has_no_indented_code(tmp_path):
    assert_translates(tmp_path, "a.md", "«Text»\n\n    some code\n\n«import the file from there»\n")
    assert_translates(tmp_path, "a.mdx", "«It is» {now.getYear() + 1} «now».\n\n    «Some text»\n")


def test_the_configuration_says_what_is_syntax(tmp_path):
    saved(tmp_path, "", "hugo.toml")
    assert_translates(tmp_path / "content", "a.md", '=== "«One»"\n\n    some code\n')
    saved(tmp_path, "", "mkdocs.yml")
    assert_translates(tmp_path / "docs", "a.md", "::: module\n")


@pytest.mark.parametrize(
    ("configuration", "page", "name"),
    [
        ("mkdocs.yml", "docs/a/b.md", "MkDocs"),
        ("mkdocs.yml", "README.md", "Markdown"),
        ("website/docusaurus.config.ts", "docs/a.md", "Docusaurus"),
        ("docs/.vitepress/config.ts", "docs/a.md", "VitePress"),
        ("astro.config.mjs", "src/content/a.mdx", "Astro"),
        ("config/_default/hugo.toml", "content/a.md", "Hugo"),
        ("config.toml", "docs/a.md", "Markdown"),
        ("_config.yml", "_posts/a.md", "Jekyll"),
        (".obsidian/app.json", "a.md", "Obsidian"),
        ("myst.yml", "a.md", "MyST"),
    ],
)
def test_a_configuration_names_the_generator(tmp_path, configuration, page, name):
    (tmp_path / configuration).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / configuration).touch()
    assert dialect_at(tmp_path / page).name == name


def test_a_term_keeps_its_entry_in_the_glossary(tmp_path):
    found = translation(tmp_path, "a.md", "A {term}`big cat` sat.", using=accenting())
    assert found == "Á {term}`bíg cát <big cat>` sát."


@pytest.mark.parametrize(
    ("name", "source", "words", "expected"),
    [
        ("a.md", "{{< figure alt=WORD >}}", 'b "a"', '{{< figure alt="b \\"a\\"" >}}'),
        ("a.md", "A {{< b alt=WORD >}} c", "b & a", 'A {{< b alt="b & a" >}} c'),
        ("a.md", '{{< b alt="WORD" >}}', "b & a", '{{< b alt="b & a" >}}'),
        ("a.mdx", "WORD <Badge />", "b & a", "b &amp; a <Badge />"),
        ("a.md", "!!! tip WORD", 'B "a"', "!!! tip B &quot;a&quot;"),
        ("a.mdx", "See WORD here", "a <b", "See a &#60;b here"),
        ("a.md", '{{< figure alt="WORD" >}}', 'b "a"', '{{< figure alt="b \\"a\\"" >}}'),
        ("a.md", 'See {{< badge text="a WORD b" >}} here', '"a"', 'See {{< badge text="a \\"a\\" b" >}} here'),
        ("a.md", 'A {{< b title="WORD" >}}c{{< /b >}}', 'b "a"', 'A {{< b title="b \\"a\\"" >}}c{{< /b >}}'),
        ("a.md", "<Card title={'WORD'} />", "l'eau", "<Card title={'l\\'eau'} />"),
        (
            "a.md",
            '```{csv-table}\n:delim: |\nA "WORD"|3\n```',
            "a|b",
            "```{csv-table}\n:delim: |\nA &quot;a&#124;b&quot;|3\n```",
        ),
        ("a.md", "```{csv-table}\nWORD, 3\n```", "a, b", "```{csv-table}\na&#44; b, 3\n```"),
        ("a.md", '<Card title="WORD" />', 'b "a"', '<Card title="b &quot;a&quot;" />'),
        ("a.md", "---\na: {title: WORD}\n---\n", "a, b", '---\na: {title: "a, b"}\n---\n'),
    ],
)
def test_a_translation_does_not_end_its_place_early(tmp_path, name, source, words, expected):
    assert translation(tmp_path, name, source, using=replacing("WORD", words)) == expected
