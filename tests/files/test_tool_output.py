"""What command-line tools and database clients print."""

import pytest

from tests.helpers import numbers, table

HOSTS = {"cpu": [210, 160, 823], "lat": [12.7, 9.5, 42.7]}
DRAWN = {
    "Markdown": """
| host | cpu | lat |
|---|---:|---:|
| web \\| 1 | 210 | 12.7 |
| web-2 | 160 | 9.5 |
| db-1 | 823 | 42.7 |
""",
    "psql": """
 host  | cpu | lat
-------+-----+------
 web-1 | 210 | 12.7
       | 160 |  9.5
 db-1  | 823 | 42.7
(3 rows)

""",
    "mysql": """
+-------+-----+------+
| host  | cpu | lat  |
+-------+-----+------+
| web-1 | 210 | 12.7 |
| NULL  | 160 |  9.5 |
| db-1  | 823 | 42.7 |
+-------+-----+------+
3 rows in set (0.00 sec)
""",
    "sqlite3 -box": """
┌───────┬─────┬──────┐
│ host  │ cpu │ lat  │
├───────┼─────┼──────┤
│ web-1 │ 210 │ 12.7 │
│ web-2 │ 160 │ 9.5  │
│ db-1  │ 823 │ 42.7 │
└───────┴─────┴──────┘
""",
    "sqlite3 -column": """
host   cpu  lat
-----  ---  ----
web 1  210  12.7
       160  9.5
db-1   823  42.7
""",
}


@pytest.mark.parametrize("tool", DRAWN)
def test_only_the_table_is_read_from_a_drawn_one(write, tool):
    path = write(DRAWN[tool].lstrip("\n"))
    found = table(path)
    assert ([column.name for column in found.columns], found.rows) == (["host", "cpu", "lat"], 3)
    assert numbers(path) == HOSTS


def test_the_last_column_of_ps_takes_the_rest_of_the_line(write):
    path = write("""\
USER   PID %CPU    RSS TTY   STAT START   TIME COMMAND
root     1  0.1   3485 ?     Ss   10:01   0:02 /sbin/init splash
www    137  0.9  10766 ?     S    10:05   1:01 nginx: worker  process
ann   2174 12.4 289570 pts/0 R+   11:30  12:00 sh -c "sleep 5
""")
    assert numbers(path) == {
        "%CPU": [0.1, 0.9, 12.4],
        "RSS": [3485, 10766, 289570],
        "TIME": [2, 61, 720],
    }
    commands = next(table(path).records(lambda _: None)).columns[-1].to_list()
    assert commands == ["/sbin/init splash", "nginx: worker  process", 'sh -c "sleep 5']


def test_df(write):
    path = write("""\
Filesystem      Size  Used Use% Mounted on
/dev/sda1        20G  5.0G  25% /
tmpfs           512M     0   0% /run
/dev/sdb1       1.0T  100G  10% /media/my disk
/dev/sdb2        10G  2.0G  20% /home
""")
    assert numbers(path) == {
        "Size": [20, 0.5, 1024, 10],
        "Used": [5, 0, 100, 2],
        "Use%": [25, 0, 10, 20],
    }
    assert table(path).columns[-1].name == "Mounted on"


def test_ls_and_du(write):
    listing = write("""\
total 48
-rw-r--r-- 1 ann staff  2470 Jan  2 12:19 read me.md
drwxr-xr-x 6 ann staff  4096 Mar 11  2024 src
-rw-r--r-- 1 ann staff 10000 Jan  5 09:00 notes
-rw-r--r-- 1 ann staff    12 Jan  7 19:00 a -> b
""")
    assert table(listing).rows == 4 and numbers(listing)["c5"] == [2470, 4096, 10000, 12]
    assert numbers(write("4.0K\tmy notes\n1.5M\tsrc\n12K\tdocs\n")) == {"c1": [4, 1536, 12]}


def test_vmstat_repeats_its_header(write):
    top = "procs ---memory--- --cpu--\n r  b   free  cache us id\n"
    rows = [
        f" {n % 3}  0 {5000 + n * 37 % 100} {900 + n * n} {n % 7} {93 - n % 7}\n" for n in range(12)
    ]
    found = numbers(write(top + "".join(rows[:6]) + top + "".join(rows[6:])))
    assert list(found) == ["r", "free", "cache", "us"] and len(found["us"]) == 12


def test_kubectl_units_are_shown(write):
    found = table(
        write(
            "NAME   CPU(cores)   MEMORY(bytes)\n"
            "web-0  210m         441Mi\ndb-0   823m         858Mi\n"
        )
    )
    assert [column.cells([0])[0] for column in found.columns[1:]] == ["210m", "441Mi"]
