"""Tables in workbooks and DataFrames, which must give what the same table gives as CSV."""

import csv
import datetime
import io
import json
import zipfile

import numpy as np
import pytest

import wayfield as wf

openpyxl = pytest.importorskip("openpyxl")
pd = pytest.importorskip("pandas")
pyogrio = pytest.importorskip("pyogrio")

TABLES = {
    "legend": [["class", "label", "speed (mph)"], [1, "field, dry", 3.1], [2, 'a "bog"', 0.7]],
    "walk": [["speed_kmh", "slope (%)"], [2.5, -50], [5, 0], [1.25, 50]],
    "links": [
        ["from_row", "from_col", "to_row", "to_col", "cost (min)", "both"],
        [0, 0, 2, 3, 0.01, True],
        [1, 0, 0, 3, 0.02, False],
    ],
    "points": [["name", "row", "col", "start"], ["Zürich", 0, 0, 1.5], ["b\nc", 1, 0, 0]],
}
JOBS = {
    "legend": "field --cost classes.csv --from 0,0 --legend",
    "walk": "field --height classes.csv --spacing 10 --from 0,0 --walk",
    "links": "field --cost classes.csv --legend legend.csv --from 0,0 --links",
    "points": "matrix --cost classes.csv --format json --to 2,3 --from",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "classes.csv").write_text("1,2,1,1\n1,2,2,1\n1,1,2,1\n")
    for name, rows in TABLES.items():
        with (tmp_path / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)


def write_xlsx(name, sheets, formats=(), edit=lambda sheet: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, code in dict(formats).items():
            sheet[cell].number_format = code
        edit(sheet)
    book.save(name)


def write_ods(name, *rows):
    """Each row is XML, or a list of cells, each of which is XML or else plain text."""

    def cell(it):
        return it if str(it).startswith("<") else ods_cell(it, 'office:value-type="string"')

    rows = [it if isinstance(it, str) else ods_row(*map(cell, it)) for it in rows]
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="S">'
            + "".join(rows)
            + "</table:table></office:spreadsheet></office:body></office:document-content>",
        )


def ods_cell(shown, attributes):
    text = f"<text:p>{shown}</text:p>" if shown != "" else ""
    return f"<table:table-cell {attributes}>{text}</table:table-cell>"


def ods_row(*cells, times=1):
    cells = "".join(cells)
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def frame(name):
    return pd.DataFrame(TABLES[name][1:], columns=TABLES[name][0])


def link_costs(name):
    grid = wf.read(cost="classes.csv", legend="legend.csv", links=name)
    return [link[2] for link in wf._links.of(grid._native)]


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_each_table_is_found_in_a_workbook_that_gdal_wrote(wayfield, kind):
    for name in TABLES:
        pyogrio.write_dataframe(frame(name), f"book.{kind}", layer=name, append=name != "legend")
    for name, job in JOBS.items():
        expected = wayfield(job, f"{name}.csv").stdout
        assert wayfield(job, f"book.{kind}").stdout == expected
        assert wayfield(job, f"book.{kind}:{name.upper()}").stdout == expected
    info = json.loads(wayfield(f"info book.{kind} --format json").stdout)
    assert info == {"format": kind, "sheets": list(TABLES)}


@pytest.mark.parametrize("name", TABLES)
def test_titles_margins_remarks_and_numbers_as_text_change_nothing(wayfield, name):
    header, *rows = TABLES[name]
    rows = [[None, None, *(f" {it}" for it in row)] for row in rows]

    def remark(sheet):
        sheet["XFD1048576"] = sheet["K5"] = "checked"

    table = [["Our study"], [], [None, None, *header], rows[0], [], *rows[1:]]
    write_xlsx("book.xlsx", {"Read me": [["by us"]], "Data": table}, edit=remark)
    assert wayfield(JOBS[name], "book.xlsx").stdout == wayfield(JOBS[name], f"{name}.csv").stdout


def test_a_sheet_must_be_named_if_several_fit(wayfield):
    write_xlsx("b.xlsx", {"dry": TABLES["legend"], "wet": TABLES["legend"], "blank": []})
    for source, why in [
        ("b.xlsx", "choose one, as in b.xlsx:dry"),
        ("b.xlsx:snow", "there is no sheet 'snow'; the sheets are 'dry', 'wet', 'blank'"),
        ("b.xlsx:blank", "the sheet is empty"),
        ("legend.csv:dry", "no layers or sheets"),
    ]:
        assert why in wayfield(JOBS["legend"], source, status=2).stderr
    assert "not a grid" in wayfield("field --from 0,0 --cost b.xlsx", status=2).stderr


def test_percentages_are_slopes(wayfield):
    slopes = [(-0.5, 2.5), (0, 5), (0.5, 1.25)]
    table = [["slope (%)", "speed"], *slopes]
    write_xlsx("w.xlsx", {"S": table}, {"A2": "0%", "A3": "0.00%", "A4": "0.0%;[Red]-0.0%"})
    percent = 'office:value-type="percentage" office:value="{}"'
    write_ods("w.ods", table[0], *([ods_cell("?", percent.format(a)), b] for a, b in slopes))
    for name in ("w.xlsx", "w.ods"):
        assert wayfield(JOBS["walk"], name).stdout == wayfield(JOBS["walk"], "walk.csv").stdout


def test_times_and_units_in_a_cells_format_count():
    costs = [datetime.time(1, 30), datetime.timedelta(hours=26), 2.5, 7]
    header = ["from", "to", "cost"]
    table = [header, *(["0,0", f"2,{at}", it] for at, it in enumerate(costs))]
    write_xlsx("l.xlsx", {"S": table}, {"C4": '0 "min"', "C5": '"€"0'})
    costs = [
        ods_cell("01:30", 'office:value-type="time" office:time-value="PT01H30M00S"'),
        ods_cell("26:00", 'office:value-type="time" office:time-value="P1DT2H"'),
        ods_cell("3<text:s/>min", 'office:value-type="float" office:value="2.5"'),
        ods_cell("7 €", 'office:value-type="currency" office:value="7"'),
    ]
    write_ods("l.ods", header, *(["0,0", f"2,{at}", it] for at, it in enumerate(costs)))
    assert link_costs("l.xlsx") == link_costs("l.ods") == [5400, 26 * 3600, 150, 7]


def test_a_merged_cell_counts_in_each_of_its_rows():
    table = [["from", "to", "cost", "both"], ["0,0", "2,0", 1, "yes"], ["0,1", "2,1", 2]]
    table.append(["0,2", "2,2", 3])
    write_xlsx("l.xlsx", {"S": table}, edit=lambda sheet: sheet.merge_cells("D2:D3"))
    table[1][3] = ods_cell("yes", 'table:number-rows-spanned="2"')
    write_ods("l.ods", *table)
    assert sorted(link_costs("l.xlsx")) == sorted(link_costs("l.ods")) == [1, 1, 2, 2, 3]


def test_a_sheet_of_wkt_is_a_vector_file(wayfield):
    write_xlsx("l.xlsx", {"S": [["WKT", "cost"], ["LINESTRING (2 0, 2 2)", 4]]})
    assert link_costs("l.xlsx") == [4]
    wayfield("route --cost classes.csv --from 0,0 --to 0,3 --barrier l.xlsx", status=1)


@pytest.mark.parametrize(
    ("cell", "value", "why"),
    [
        ("C3", "fast", "the speed 'fast' is not a number"),
        ("C3", datetime.date(2024, 5, 1), "the speed '2024-05-01' is not a number"),
        ("C3", "=C2*2", "formula was saved without its value"),
        ("C3", "#DIV/0!", "the cell has the error '#DIV/0!'"),
        ("A3", "#REF!", "the cell has the error '#REF!'"),
        ("C3", "1,234", "cannot tell the decimal mark"),
    ],
)
def test_an_error_names_the_sheet_and_the_cell(wayfield, cell, value, why):
    def edit(sheet):
        sheet[cell] = value
        sheet.move_range("A1:C3", rows=4, cols=26)

    write_xlsx("b.xlsx", {"Speeds": TABLES["legend"]}, edit=edit)
    refusal = wayfield(JOBS["legend"], "b.xlsx", status=2).stderr
    assert why in refusal
    assert f"--> b.xlsx:Speeds, cell A{cell[0]}7" in refusal


def test_errors_and_formulas_in_an_ods_name_their_cell(wayfield):
    gap = ods_cell("", 'table:number-columns-repeated="3"')
    for cell, why in [
        (ods_cell("", 'table:formula="of:=1+1"'), "without its value"),
        (ods_cell("#NAME?", 'calcext:value-type="error"'), "has the error '#NAME?'"),
    ]:
        write_ods("b.ods", ods_row(gap, times=9), [gap, "class", "cost"], [gap, 1, cell])
        refusal = wayfield(JOBS["legend"], "b.ods", status=2).stderr
        assert why in refusal
        assert "b.ods:S, cell E11" in refusal


def test_a_formula_counts_by_its_saved_value_and_not_by_a_stand_in(wayfield):
    xlsxwriter = pytest.importorskip("xlsxwriter")
    for name, saved in [("saved.xlsx", 4), ("zero.xlsx", 0)]:
        with xlsxwriter.Workbook(name) as book:
            sheet = book.add_worksheet()
            for at, row in enumerate([["class", "cost", "notes"], [1, 2, "=1/0"], [2]]):
                sheet.write_row(at, 0, row)
            sheet.write_formula("B3", "=B2*2", None, saved)
    expected = wayfield(JOBS["legend"], "1=2,2=4").stdout
    assert wayfield(JOBS["legend"], "saved.xlsx").stdout == expected
    assert "without its value" in wayfield(JOBS["legend"], "zero.xlsx", status=2).stderr


def test_a_few_bytes_cannot_fill_the_memory(wayfield):
    full = ods_cell("1", 'table:number-columns-repeated="16384"')
    write_ods("repeated.ods", ["class", "cost"], ods_row(full, times=1_000_000))
    write_ods("deep.ods", "<table:table-row-group>" * 100_000)
    write_ods("past.ods", *[ods_row(times=4_000_000_000)] * 2)

    def diagonal(sheet):
        for at in range(1, 10_000):
            sheet.cell(at, at, 1)

    write_xlsx("diagonal.xlsx", {"S": []}, edit=diagonal)
    write_xlsx("padded.xlsx", {"S": TABLES["legend"]})
    with zipfile.ZipFile("padded.xlsx", "a", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
        archive.writestr("xl/more.xml", bytes(129 << 20))
    for name, why in [
        ("repeated.ods", "over the limit of 512 MB"),
        ("diagonal.xlsx", "over the limit of 512 MB"),
        ("padded.xlsx", "over the limit of 128 MB"),
        ("deep.ods", "nested over 100 deep"),
        ("past.ods", "out of range"),
    ]:
        assert why in wayfield(JOBS["legend"], name, status=2).stderr


def test_empty_rows_and_columns_of_an_ods_cost_nothing(wayfield):
    gap = ods_cell("", 'table:number-columns-repeated="16000"')
    rows = [["class", "cost", gap], [1, 2, gap], [2, 4], ods_row(gap, times=1_000_000), [gap, "x"]]
    write_ods("b.ods", *rows)
    assert wayfield(JOBS["legend"], "b.ods").stdout == wayfield(JOBS["legend"], "1=2,2=4").stdout


def test_an_old_workbook_is_named(wayfield, tmp_path):
    (tmp_path / "b.xls").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600))
    for job in JOBS.values():
        assert "save it as .xlsx" in wayfield(job, "b.xls", status=2).stderr


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_a_damaged_workbook_is_refused_or_unchanged(damaged, kind):
    table = [["from", "to", "cost"], ["0,0", "2,2", datetime.time(0, 2)]]
    write_xlsx("l.xlsx", {"S": table})
    write_ods("l.ods", table[0], ["0,0", "2,2", 120])
    assert damaged(f"l.{kind}", link_costs) == [[120]]


def test_data_frames_give_what_their_csv_files_give():
    def distance(**files):
        return wf.read(**files).field_from((0, 0)).distance

    classes = {"cost": "classes.csv"}
    expected = distance(**classes, legend="legend.csv", links="links.csv")
    for legend in (frame("legend"), frame("legend").set_index("class")):
        assert np.array_equal(distance(**classes, legend=legend, links=frame("links")), expected)
    expected = distance(height="classes.csv", spacing=10, walk="walk.csv")
    assert np.allclose(distance(height="classes.csv", spacing=10, walk=frame("walk")), expected)
    heights = np.loadtxt("classes.csv", delimiter=",")
    links = frame("links").rename(columns={"cost (min)": "cost"})
    links["cost"] = pd.to_timedelta(links["cost"], "min")
    grid = wf.Grid(height=heights, spacing=10, walk=frame("walk"), links=links)
    expected = distance(height="classes.csv", spacing=10, walk="walk.csv", links="links.csv")
    assert np.allclose(grid.field_from((0, 0)).distance, expected)


def test_a_data_frames_infinity_is_a_wall_and_its_gap_an_error():
    legend = pd.read_csv(io.StringIO("class,cost\n1,1\n2,inf\n"))
    assert wf.read(cost="classes.csv", legend=legend).route((0, 0), (0, 3)) is None
    with pytest.raises(ValueError, match="this row has no cost\n --> <legend>:3"):
        wf.read(cost="classes.csv", legend=legend.replace(np.inf, np.nan))
