"""The version of each stage that is code. A row records them, beside its model's, so that an upgrade can be redone.

Raise one whenever a change to that stage can change a row.
"""

STAGES = {"text": 2, "alternatives": 3}
