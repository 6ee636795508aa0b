"""Small forms, written briefly."""


def form(body, button="Submit", method="post", action="/x"):
    button = f"<button>{button}</button>" if button else ""
    return f'<form method={method} action="{action}">{body}{button}</form>'


def box(label, name="x", kind="text"):
    return f'<p><label>{label} <input type={kind} name="{name}"></label></p>'


def choice(label, name, *options):
    """An option called "All" or "Any" sends nothing."""
    listed = "".join(f"<option{' value' * (o in ('All', 'Any'))}>{o}" for o in options)
    return f"<p><label>{label} <select name={name}>{listed}</select></label></p>"


STATUS = choice("Status", "status", "All", "Active", "Expired")
PERSON = box("First name", "first") + box("Last name", "last")
EMAIL = box("E-mail", "email", "email")
PASSWORD = box("Password", "pw", "password")
