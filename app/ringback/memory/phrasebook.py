"""Other ways to ask what every business is asked. An entry with one phrasing in a group gets the others too."""

_GROUPS = """
What are your opening hours? | Opening hours | Hours | What are your office hours? | When are you open?
    | What time do you open? | What time do you close? | When do you shut? | How late are you open?
    | Are you open today?

Where are you? | Where are you located? | What's your address? | Address | Location | Where is the store?
    | Where is the office? | Where is the practice? | Where is the restaurant? | How do I find you?
    | Whereabouts are you? | How do I get there? | How do I get to your office? | Can you give me directions?
    | What street are you on?

Is there parking? | Parking | Where can I park? | Do you have a parking lot? | Where can I leave my car?

How can I contact you? | Contact details | What's your email address? | What's your phone number?
    | How can I reach you?

How can I pay? | Payment methods | What forms of payment do you accept? | Do you take credit cards?
    | Do you take cash? | Can I pay by card? | Do you take Visa or Mastercard?

Do you offer payment plans? | Do you offer financing? | Can I pay in installments? | Can I spread the cost?

What is your return policy? | Returns | Can I get a refund? | Can I return an item? | Can I bring something back?
    | Can I get my money back? | Can I exchange it?

Is there a warranty? | Warranty | Is it guaranteed? | Do you guarantee your work?

Do you deliver? | Delivery | Do you offer shipping? | Can you send it to my home?

Do I need an appointment? | Do I need a reservation? | Do I have to book ahead? | Do you take walk-ins?
    | Can I just turn up?

How do I book an appointment? | I'd like to make an appointment. | Can I make a reservation?
    | Can I schedule a visit?

How do I cancel or reschedule an appointment? | What is your cancellation policy?
    | I need to cancel my appointment. | I need to change my booking. | Can I move my appointment?

Is it wheelchair accessible? | Is the office wheelchair accessible? | Accessibility | Do you have disabled access?

How long does it take? | How long do repairs take? | What's your turnaround time? | How soon can it be done?

Are you hiring? | Do you have any vacancies? | I'd like to apply for a job.

What time is it? | Do you have the time? | What day is it? | What's the date?
"""
GROUPS = [[phrasing.strip() for phrasing in group.split("|")] for group in _GROUPS.split("\n\n")]
