import json
import random
import string
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import masking as benchmark
from docs_assistant.text.masking import mask, mask_data, mask_docs
from tests.support.secrets import github_token, noise

HEX = "0123456789abcdef"
SHAPED = {
    "GitHub token": github_token(),
    "GitLab token": "glp" + "at-" + noise(20),
    "AWS access key": "AK" + "IA" + noise(16, string.ascii_uppercase),
    "Google key": "AI" + "za" + noise(35),
    "Slack token": "xo" + "xb-" + noise(12, string.digits) + "-" + noise(24),
    "Stripe key": "sk_" + "live_" + noise(24),
    "Anthropic key": "sk-" + "ant-api03-" + noise(60),
    "OpenAI key": "sk-" + "proj-" + noise(48),
    "npm token": "npm" + "_" + noise(36),
    "Hugging Face token": "hf" + "_" + noise(34),
    "JWT": ".".join(["ey" + "J" + noise(20), "ey" + "J" + noise(30), noise(43)]),
    "private key": "-----BEGIN RSA " + f"PRIVATE KEY-----\n{noise(64)}\n{noise(20)}==\n-----END RSA PRIVATE KEY-----",
}
SETTINGS = [
    "postgres://app:{}@db.example.com/main",
    "redis://:{}@localhost:6379",
    "curl -H 'Authorization: Bearer {}' https://example.com",
    '{{"Authorization": "Basic {}"}}',
    "export DB_PASSWORD={}",
    "AWS_SECRET_ACCESS_KEY = '{}'",
    "SIGNING_KEY={} ./run",
    '{{"clientSecret": "{}", "id": 1}}',
    '"{{\\"api_key\\": \\"{}\\"}}"',
    "  password: {}\n  user: app",
    "- name: API_TOKEN\n  value: {}",
    "deploy --token {} --env staging",
    "deploy --api-key={}",
    "curl -u admin:{} https://example.com",
    "mysql -u root -p{} shop",
    "docker login -u me -p {}",
    "https://example.com/hook?access_token={}&page=2",
    "Server=db;User Id=sa;Password={};Encrypt=true",
    "my password is {}",
    "X-Api-Key: {}",
    "https://example.com/?auth=true&password={}&page=2",
    "Uid=a;Pwd={};",
    "DB_PASSWORD_PROD={}",
    "dbPass={}",
    "openai_key = b'{}'",
    'const apiKey: string = "{}"',
    "my password is `{}`",
    "**password**: {}",
    "<password>{}</password>",
    "password: |\n  {}",
    "ENV API_TOKEN {}",
]
HARMLESS = [
    f"commit {noise(40, HEX)}",
    f"id {uuid.UUID(int=7)}",
    f"image@sha256:{noise(64, HEX)}",
    "roll back to r41, or release-2026.03.1-rc2",
    "export TOKEN=$TOKEN API_KEY=${API_KEY} PASSWORD=<password> SECRET=your-secret-here",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "Authorization: Bearer $TOKEN",
    "https://user:${PASSWORD}@example.com:8080/a@b",
    "restic --password-file /etc/restic/pw backup --password-command 'pass show x'",
    "What does the --token flag do, and is --password required?",
    "The token is expired, and my password is wrong.",
    "error: invalid token: unexpected end of input",
    "max_tokens=1024 tokenizer=fast bypass=true NO_TOKEN=1",
    "max_token=4096 PRIMARY_KEY=id TOKEN_TTL=60 SECRET_NAME=db-creds-2",
    "Unexpected token: }",
    "invalid token: expired",
    "auth: oidc",
    "password = os.environ['DB_PASSWORD']",
    "docker run -u 1000:1000 -p 8080:80 task-scheduler-with-a-long-name",
]


@pytest.mark.parametrize("kind", SHAPED)
def test_a_secret_is_known_by_its_shape_even_in_docs(kind):
    text = f"it failed with {SHAPED[kind]} today"
    assert mask(text) == mask_docs(text) == f"it failed with [masked {kind}] today"


@pytest.mark.parametrize("template", SETTINGS)
@pytest.mark.parametrize("secret", ["hunter22", noise(24) + "7", "p4ss!w0rd"])
def test_only_the_value_of_a_secret_setting_is_masked(template, secret):
    masked = mask(template.format(secret))
    before, after = template.format("\0").split("\0")
    assert secret not in masked
    assert masked.startswith(before + "[masked ")
    assert masked.endswith("]" + after)


@pytest.mark.parametrize("text", HARMLESS)
def test_what_only_looks_like_a_secret_stays(text):
    assert mask(text) == text


@pytest.mark.parametrize(("name", "floor"), [("tuned-1", 0.97), ("tuned-2", 0.92), ("unseen", 0.85)])
def test_pasted_secrets_are_masked_and_harmless_texts_stay(name, floor):
    masked, whole = benchmark.measure(benchmark.SETS / f"{name}.json")
    assert (masked >= floor, whole >= 0.96) == (True, True)


def test_the_large_set_too(large_sets):
    assert min(benchmark.measure(large_sets / "secrets.json")) >= 0.97


def test_a_random_password_is_no_placeholder_however_it_starts():
    chance = random.Random(3)
    drawn = [chance.choice("<{[($%") + benchmark.value("password", chance) for _ in range(2000)]
    assert sum(benchmark.is_masked("DB_PASSWORD=<VALUE>", each) for each in drawn) >= 1990


def test_all_of_a_kubernetes_secrets_data_goes_and_a_config_maps_stays():
    secret = "kind: Secret\nmetadata:\n  name: db\nstringData:\n  host: {}\n  app.ini: |\n    {}\ntype: Opaque\n"
    other = "---\nkind: ConfigMap\ndata:\n  level: debug\n"
    assert mask(secret.format("inside", "colour blue") + other) == secret.format(*["[masked secret value]"] * 2) + other


@pytest.mark.parametrize("form", ["API_KEY={} next", 'password: "{}" next', "mysql -p{} next"])
@pytest.mark.parametrize("size", [299, 301, 5000])
def test_a_long_value_goes_whole(form, size):
    masked = mask(form.format(noise(size)))
    assert (len(masked) < 45, masked.endswith(" next")) == (True, True)


def test_a_key_that_was_cut_short_is_masked():
    body = noise(64)
    assert body not in mask("-----BEGIN OPENSSH " + f"PRIVATE KEY-----\n{body}\nwhy is this refused?")


def test_every_secret_in_a_run_is_masked():
    text = f"?access_token={noise(10)}1&client_secret={noise(20)}&next=token%3D{github_token()}"
    assert mask(text).count("[masked ") == 3


def test_docs_keep_example_passwords_but_not_random_ones():
    assert mask_docs("export DB_PASSWORD=koala") == "export DB_PASSWORD=koala"
    assert mask_docs(f"export DB_PASSWORD={noise(32)}") == "export DB_PASSWORD=[masked secret value]"


def test_keys_mark_values_in_data():
    data = {"api_token": "abc", "page": [github_token()], "pair": {"key": "password", "value": "abc"}, "n": 1}
    pair = {"key": "password", "value": "[masked secret value]"}
    assert mask_data(data) == {
        "api_token": "[masked secret value]",
        "page": ["[masked GitHub token]"],
        "pair": pair,
        "n": 1,
    }


@given(st.text(), st.sampled_from(sorted(SHAPED)), st.text())
def test_no_surrounding_text_hides_a_secret(before, kind, after):
    assert SHAPED[kind] not in mask(f"{before} {SHAPED[kind]} {after}")


@given(st.lists(st.sampled_from([*HARMLESS, *SHAPED.values(), *(each.format("hunter22") for each in SETTINGS)])))
def test_masking_twice_changes_nothing_more(pieces):
    once = mask("\n".join(pieces))
    assert mask(once) == once


@pytest.mark.parametrize("path", sorted(benchmark.SETS.glob("*.json")), ids=lambda path: path.stem)
def test_nor_does_it_in_any_pasted_form(path):
    chance = random.Random(1)
    for case in json.loads(path.read_text("utf-8"))["secret"]:
        once = mask(case["text"].replace("<VALUE>", benchmark.value(case["value"], chance)))
        assert mask(once) == once
