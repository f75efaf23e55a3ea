"""One invented record, in each format."""

import json

TITLE, ABSTRACT = "Prüfungsangst im Studium", "Wir untersuchen 50% der Fälle."
FLAT = {"id": "k1", "language": "ger", "title": TITLE, "abstract": ABSTRACT, "keywords": ["Angst", "Hochschule"]}
FLAT |= {"authors": ["Müller, Anna", "Ruiz, B"], "source": "Zeitschrift", "year": "2019"}

RECORDS = {
    "JSON Lines": json.dumps(FLAT) + "\n",
    "JSON by language": json.dumps(
        [FLAT | {name: {"de-DE": FLAT[name]} for name in ("title", "abstract", "keywords")}], indent=2
    ),
    "Solr response": json.dumps(
        {"responseHeader": {}, "response": {"docs": [FLAT | {"title": [TITLE], "language": ["German"]}]}}, indent=1
    ),
    "table": "Key;Sprache;Title (de);Abstract Note;Manual Tags;Author;Journal;Publication Year\r\n"
    f'k1;Deutsch;{TITLE};{ABSTRACT};"Angst; Hochschule";"Müller, Anna; Ruiz, B";Zeitschrift;2019\r\n',
    "TREC": f"<DOC>\n<DOCNO> k1 </DOCNO><LANG>de</LANG>\n<HEADLINE>{TITLE}</HEADLINE><AUTHOR>Müller, Anna</AUTHOR>"
    f"<AUTHOR>Ruiz, B</AUTHOR><SOURCE>Zeitschrift</SOURCE><YEAR>2019</YEAR>\n<TEXT><P>{ABSTRACT}</P></TEXT>"
    "<SUBJECT>Angst</SUBJECT><SUBJECT>Hochschule</SUBJECT></DOC>\n",
    "RIS with a mark and no end": f"\ufeffTY  - JOUR\nID  - k1\nT1  - Prüfungsangst\n   im Studium\nN2  - {ABSTRACT}\nLA  - German\n"
    "KW  - *Angst\nKW  - Hochschule\nA1  - Müller, Anna\nA1  - Ruiz, B\nJF  - Zeitschrift\nY1  - 2019//\n",
    "BibTeX": '% A comment\n@string{z = "Zeitschrift"}\n@Article{k1,\n Title = {{P}r{\\"u}fungsangst im\n Studium}, journal = z, year = 2019,\n'
    ' author = {M\\"{u}ller, Anna and Ruiz, B}, keywords = {Angst, Hochschule}, langid = {ngerman},\n'
    f" abstract = {{{ABSTRACT}}}\n}}\n",
}

MEDLINE = f"""PMID- 1
TI  - [Test anxiety
      at university].
TT  - {TITLE}
AB  - AIM: We study half.
OAB - Publisher: {ABSTRACT}
OABL- ger
LA  - ger
MH  - *Anxiety
FAU - Müller, Anna
JT  - Zeitschrift
DP  - 2019 Mar
AID - 10.1/x [doi]
"""
PUBMED = f"""<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article>
<Journal><JournalIssue><PubDate><Year>2019</Year><Month>Mar</Month></PubDate></JournalIssue><Title>Zeitschrift</Title></Journal>
<ArticleTitle>[Test <i>anxiety</i> at university].</ArticleTitle>
<Abstract><AbstractText Label="AIM">We study half.</AbstractText></Abstract>
<AuthorList><Author><LastName>Müller</LastName><ForeName>Anna</ForeName></Author></AuthorList>
<Language>ger</Language><VernacularTitle>{TITLE}</VernacularTitle></Article>
<MeshHeadingList><MeshHeading><DescriptorName>Anxiety</DescriptorName></MeshHeading></MeshHeadingList>
<OtherAbstract Language="ger"><AbstractText>{ABSTRACT}</AbstractText></OtherAbstract></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.1/x</ArticleId></ArticleIdList>
<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1/cited</ArticleId></ArticleIdList></Reference></ReferenceList>
</PubmedData></PubmedArticle></PubmedArticleSet>
"""
