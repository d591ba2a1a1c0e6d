"""Secrets in shell commands, where a short flag means a password only to certain programs."""

import re
from collections.abc import Iterator

from docs_assistant.text.masking import values
from docs_assistant.text.masking.patterns import Lazy
from docs_assistant.text.masking.values import VALUE, Secret

_USER = r"""["']?[^\s:%,"']{1,64}+"""
# The programs, and what stands just before the secret among their arguments.
_PROGRAMS = {
    r"mysql\w*|mariadb[\w-]*|7z[az]?|(?:un)?rar": r"-p",
    r"login|sshpass|mongo\w*|cqlsh|cypher-shell|influx|clickhouse-client|rabbitmqadmin|twine|jf|evil-winrm": r"-p ?",
    r"(?:redis|valkey|keydb)-(?:cli|benchmark)": r"""-a |["']-a["'], ?""",
    r"sqlcmd|bcp|[oit]sql|ipmitool|mosquitto_\w+|(?:un)?zip|kafkacat": r"-P ?",
    r"ldap\w+|security": r"-[wp] (?!\d+\b)",
    r"ssh-keygen": r"-[NP] ",
    r"snmp\w+": r"-[AXc] (?!public)",
    r"openssl": r"-[kK] |pass:",
    r"curl|https?|xh|etcdctl": rf"(?:-[a-zA-Z]{{0,4}}[uUa] ?|--(?:proxy-)?(?:user|auth)[ =]){_USER}:(?!//)",
    r"smbclient|rpcclient": rf"-U ?{_USER}%",
    r"lftp": rf"-u {_USER},",
    r"htpasswd": r"-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:-\S+ (?:\d+ )?){0,3}(?:\S*[./]\S* )?[\w.@-]{1,64} ",
    r"rabbitmqctl": r"(?:add_user|change_password|authenticate_user) \S{1,64} ",
    r"vault|bao": r"(?:login|unseal) (?![\w-]{1,20}=|-)",
    r"nuget": r"-k |-[aA]pi[kK]ey ",
    r"net": r"/user:\S{1,100} (?!/)",
    r"nsupdate|dig": r"-y (?:[\w.-]{1,64}:){1,2}",
    r"pulumi": r"--secret [\w:.-]{1,64} ",
    r"mc": r"alias set \S{1,64} \S{1,200} \S{1,64} ",
    r"secrets?|put-parameter": r"--from-literal[= ][\"']?(?!user(?:name)?=)[\w.-]{1,64}=|(?:--value|--body|-b)[ =]",
    r"sqlplus|expdp|impdp|rman|sqlldr": r"[\w$]{1,30}/(?=\S{1,64}(?:@| as ))",
    r"ConvertTo-SecureString": r"(?:-String )?(?=[\"'])",
}
_ARGUMENT = [Lazy(rf"(?<=[ \t])(?:{before}){VALUE}") for before in _PROGRAMS.values()]
_PROGRAM = re.compile(r"(?<![\w.-])(?:" + "|".join(f"({each})" for each in _PROGRAMS) + r")(?:\.exe)?(?=[ \t]|[\"'],)")
_END = re.compile(r"(?<![\\`^])\n| (?:&&|\|\|?|;) |$")
_HINTS = (" -", '"-', "'-", "@", " as ", "/user:", "pass:", "ctl ", "vault ", "bao ", "alias set", "SecureString")
_PORTS = re.compile(r"\d{2,5}(?::\d{2,5})?")


def find(text: str) -> Iterator[Secret]:
    """Each command is searched once for each kind of program in it, lines that are continued included."""
    end, seen = 0, set()
    for program in _PROGRAM.finditer(text) if any(hint in text for hint in _HINTS) else ():
        if program.start() >= end:
            ending = _END.search(text, program.end())
            end, seen = ending.start() if ending else len(text), set[int]()
        if (kind := (program.lastindex or 1) - 1) in seen:
            continue
        seen.add(kind)
        for match in _ARGUMENT[kind].compiled.finditer(text, program.end(), end):
            value, start, is_quoted = values.value_of(match)
            value = value.rpartition("@")[0] or value if match.string[start - 1] == "/" else value
            is_flag = not is_quoted and re.fullmatch(r"--?[a-zA-Z][a-z-]*", value)
            is_prose = not is_quoted and text[start - 1] == " " and values.is_ordinary_word(value)
            if not (values.is_placeholder(value) or _PORTS.fullmatch(value) or is_flag or is_prose):
                yield Secret(
                    "password",
                    program.start() if start - program.start() < 150 else match.start(),
                    start,
                    start + len(value),
                )
