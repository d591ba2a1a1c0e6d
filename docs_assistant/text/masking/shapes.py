"""Secrets that their own form gives away."""

import re

_SHAPES = {
    "GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,}+|github_pat_\w{30,}+",
    "GitLab token": r"gl(?:pat|dt|rt|ptt|cbt|oas)-[\w.-]{20,}+",
    "AWS access key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    "Google key": r"AIza[\w-]{30,}+|ya29\.[\w.-]{30,}+|GOCSPX-[\w-]{20,}+",
    "Slack token": r"xox[abeoprs]-[\w-]{10,}+|xapp-\d-[\w-]{10,}+",
    "webhook URL": r"https://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/[\w/-]{20,}+",
    "Stripe key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}+|whsec_[A-Za-z0-9]{24,}+",
    "Anthropic key": r"sk-ant-[\w-]{20,}+",
    "OpenAI key": r"sk-(?:proj|svcacct|admin|or)-[\w-]{20,}+|sk-[A-Za-z0-9]{20,}+",
    "npm token": r"npm_[A-Za-z0-9]{30,}+",
    "PyPI token": r"pypi-Ag[\w-]{30,}+",
    "Hugging Face token": r"hf_[A-Za-z0-9]{30,}+",
    "Docker token": r"dckr_(?:pat|oat)_[\w-]{20,}+",
    "SendGrid key": r"SG\.[\w-]{16,64}+\.[\w-]{16,}+",
    "Vault token": r"hv[sbr]\.[\w-]{20,}+",
    "age key": r"AGE-SECRET-KEY-1[A-Z0-9]{40,}+",
    "DigitalOcean token": r"do[opr]_v1_[a-f0-9]{64}",
    "Shopify token": r"shp(?:at|ss|ca|pa)_[a-fA-F0-9]{32}",
    "Databricks token": r"dapi[a-f0-9]{32}",
    "Twilio key": r"SK[a-f0-9]{32}\b",
    # Groq, xAI and Linear; then Grafana, Sentry, Atlassian and Tailscale
    "API key": r"(?:gsk_|xai-|lin_api_)[A-Za-z0-9]{30,}+|(?:glsa_|glc_|sntry[su]_|ATATT3|tskey-)[\w+/=-]{30,}+",
    "Telegram token": r"(?:bot)?\d{5,12}:[\w-]{24,}+(?=/[a-z]+[A-Z])|\d{8,10}:AA[\w-]{33}",
    "JWT": r"(?<!_)eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
}
_SHAPE = re.compile(
    r"(?:(?<![A-Za-z0-9-])|(?<=\\[nt])|(?<=%[23][0-9A-F]))(?=\S{14})(?:"
    + "|".join(f"({shape})" for shape in _SHAPES.values())
    + ")"
)
_PRIVATE_KEY = re.compile(  # to the END line; a paste that was cut short is masked as far as it looks like a key
    r"-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----)[\s\S]){1,16384}+-----END [A-Z0-9 ]{0,60}-----|"
    r"(?:(?:\s|\\n)++(?:[\w+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++))++)"
)


def masked(text: str) -> str:
    return _SHAPE.sub(_mask_of, _PRIVATE_KEY.sub("[masked private key]", text))


def _mask_of(match: re.Match[str]) -> str:
    return f"[masked {list(_SHAPES)[(match.lastindex or 1) - 1]}]"
