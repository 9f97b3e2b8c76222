import os
import re
from pathlib import Path

import pytest
from botocore.exceptions import ClientError, NoCredentialsError, ProfileNotFound

from cli.environment import database_path, load_environment, plain_errors, read_env_file
from infra.variables import SettingError

ROOT = Path(__file__).parents[2]
TOKEN = "123456:ABC-def_ghi"
FILE = f"# José's bot\r\nTELEGRAM_BOT_TOKEN={TOKEN}\r\n\r\nSIXTAKES_DB=C:\\José\\new.db\r\n"


def read(folder, data):
    (folder / ".env").write_bytes(data)
    return read_env_file(folder / ".env")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_utf_8_with_or_without_its_mark(tmp_path, encoding):
    expected = {"TELEGRAM_BOT_TOKEN": TOKEN, "SIXTAKES_DB": "C:\\José\\new.db"}
    assert read(tmp_path, FILE.encode(encoding)) == expected


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_refused_with_the_fix(tmp_path, encoding):
    with pytest.raises(SettingError, match=r"\.env is not UTF-8 text\. .* save it"):
        read(tmp_path, FILE.encode(encoding))


def test_a_line_that_powershell_appended_in_another_encoding_is_numbered(tmp_path):
    with pytest.raises(SettingError, match=r"^Line 2 of .* not UTF-8"):
        read(tmp_path, "A=1\r\n".encode("utf-8-sig") + "B=2\r\n".encode("utf-16-le"))


@pytest.mark.parametrize(
    "line",
    [
        f"  NAME = {TOKEN} \t",
        f'NAME="{TOKEN}"',
        f"NAME='{TOKEN}' # the bot, from C:\\temp",
        f"NAME={TOKEN} #“the\u200f bot”",
        f"export NAME={TOKEN}",
        f"NAME=\nNAME={TOKEN}",
        f"NAME={TOKEN}\nNAME=",
    ],
)
def test_every_way_to_write_a_line(tmp_path, line):
    assert read(tmp_path, line.encode()) == {"NAME": TOKEN}


@pytest.mark.parametrize(
    "written",
    [
        r"C:\temp\new",
        r"'C:\temp\new'",
        r'"C:\Games\db"',
        r"\\server\share\new",
        r"C:\Users\O’Brien\OneDrive – Work\db",
        r"'C:\Bot #2\new'",
    ],
)
def test_a_windows_path_stays_as_typed(tmp_path, written):
    line = f"SIXTAKES_DB={written} # the games"
    assert read(tmp_path, line.encode()) == {"SIXTAKES_DB": written.strip("'\"")}


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        (TOKEN, "NAME=value"),
        (f"NAME: {TOKEN}", "NAME=value"),
        (f"set NAME={TOKEN}", "nothing before it"),
        (f'$env:NAME = "{TOKEN}"', "nothing before it"),
        (f'"NAME={TOKEN}"', "no quotes"),
        (f"NАME={TOKEN}", "NAME=value"),  # With a Cyrillic letter.
        (f'NAME="{TOKEN}', "no quotes"),
        (f'NAME="{TOKEN}\nOTHER=1"', "does not close"),
        (f"NAME=“{TOKEN}”", "typographic quote"),
        (f"NAME={TOKEN}\u200f", "U+200F RIGHT-TO-LEFT MARK"),
        (f"\ufeffNAME={TOKEN}", "U+FEFF"),
        ("SIXTAKES_DB=my\u00a0games", "NO-BREAK SPACE"),
        (r'SIXTAKES_DB="C:\temp\new"', "Take the quotes off"),
        (r"SIXTAKES_DB='\\server\share'", "Take the quotes off"),
        ('SIXTAKES_DB="C:\\Games\\"', "no quotes"),
        (r"SIXTAKES_DB=C:\Bot #2\db", "single quotes"),
    ],
)
def test_a_line_that_would_be_misread_is_numbered_and_not_quoted(tmp_path, line, fix):
    with pytest.raises(SettingError, match=r"^Line 4 of") as refusal:
        read(tmp_path, f"A=1\r\n\r\n \r\n{line}\nB=2".encode())
    assert fix in str(refusal.value) and TOKEN not in str(refusal.value)


def test_notepads_extension_is_pointed_out(machine):
    (machine / ".env.txt").write_text(FILE)
    with pytest.raises(SettingError, match=r"Rename it to \.env"):
        load_environment()


def test_the_environment_wins_unless_it_is_empty(machine):
    (machine / ".env").write_text("SIXTAKES_DB=file\nSIXTAKES_TABLE=file\n")
    os.environ.update(SIXTAKES_DB="shell", SIXTAKES_TABLE="")
    load_environment()
    assert (os.environ["SIXTAKES_DB"], os.environ["SIXTAKES_TABLE"]) == ("shell", "file")


def test_the_example_sets_nothing_and_the_manual_explains_all_of_it():
    assert read_env_file(ROOT / ".env.example") == {}
    names = re.findall(r"^(?:# )?([A-Z_]+)=", (ROOT / ".env.example").read_text(), re.MULTILINE)
    manual = (ROOT / "docs/operating.md").read_text()
    assert len(names) > 5 and [name for name in names if f"| `{name}`" not in manual] == []


def test_games_are_kept_in_the_users_data_folder_unless_told_otherwise(machine):
    assert database_path().is_relative_to(machine) and database_path().parent.name == "sixtakes"


@pytest.mark.parametrize("home", ["~", "$HOME", "${HOME}", "$FOLDER"])
def test_every_way_to_name_the_home_folder(machine, home):
    Path(".env").write_text(f"FOLDER=~\nSIXTAKES_DB={home}/$$games.db")
    load_environment()
    assert database_path() == machine / "$games.db"


@pytest.mark.parametrize(
    ("folder", "said"),
    [
        ("$UNSET", "$UNSET, which is unset"),
        ("${UNSET}", "$UNSET, which is unset"),
        ("/srv/$EMPTY", "$EMPTY, which"),
        ("$NESTED", "$NESTED, which"),
        ("${UNSET:-data}", "no variable's name"),
        (r"\\server\c$", "$$ for a dollar sign"),
        ("%APPDATA%", "${APPDATA}"),
        ("~no-such-user", "no home folder"),
    ],
)
def test_a_folder_that_cannot_be_worked_out_is_refused(machine, folder, said):
    os.environ["EMPTY"] = ""
    Path(".env").write_text(f"NESTED=$HOME/data\nSIXTAKES_DB={folder}/games.db")
    load_environment()
    with pytest.raises(SettingError, match=re.escape(said)):
        database_path()


def test_games_in_a_folder_called_home_are_not_left_behind(machine):
    os.environ["SIXTAKES_DB"] = "$HOME/games.db"
    Path("$HOME").mkdir()
    Path("$HOME/games.db").touch()
    with pytest.raises(SettingError, match="move that file"):
        database_path()
    Path("$HOME/games.db").rename("games.db")
    assert database_path() == machine / "games.db"


@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        (NoCredentialsError(), "aws configure"),
        (ProfileNotFound(profile="wrok"), "wrok"),
        (ClientError({"Error": {"Code": "ExpiredTokenException"}}, "Get"), "aws sso login"),
        (ClientError({"Error": {"Code": "AccessDeniedException"}}, "Get"), "Grant that permission"),
        (ExceptionGroup("tasks", [SettingError("NAME is not set.")]), "NAME is not set."),
    ],
)
def test_an_operators_mistake_ends_in_its_remedy(capsys, error, remedy):
    with pytest.raises(SystemExit) as stop, plain_errors():
        raise error
    assert stop.value.code == 1 and remedy in capsys.readouterr().err


def test_a_fault_in_the_program_keeps_its_traceback():
    with pytest.raises(KeyError), plain_errors():
        raise KeyError("bug")


@pytest.mark.parametrize("name", ["SIXTAKES_ALLOWED_CHAT", "sixtakes_allowed_chats"])
def test_a_misspelt_setting_is_refused_with_the_nearest_name(machine, name):
    Path(".env").write_text(f"{name}=1")
    with pytest.raises(SettingError, match="Did you mean SIXTAKES_ALLOWED_CHATS"):
        load_environment()


def test_every_setting_in_the_manual_is_accepted(machine):
    manual = (Path(__file__).parents[2] / "docs" / "operating.md").read_text("utf-8")
    names = set(re.findall(r"SIXTAKES_[A-Z_]+", manual))
    Path(".env").write_text("".join(f"{name}=1\n" for name in names))
    assert set(load_environment()) == names


def test_an_overridden_setting_is_pointed_out_without_its_value(machine, capsys):
    os.environ["TELEGRAM_BOT_TOKEN"] = "1:stale"
    Path(".env").write_text("TELEGRAM_BOT_TOKEN=1:right")
    load_environment()
    note = capsys.readouterr().err
    assert "TELEGRAM_BOT_TOKEN in the environment overrides" in note and "1:" not in note
