# Model-labelled questions that no threshold is set on. The layout is that of tune.yaml.
shop:
  nine to six:
    - When does the shop open?
    - What time are you open till?
    - Are you open Thursday?
    - Good morning, could you tell me your business hours?
    - what hours do you keep during the week
    - When's closing time on Monday?
  ten to four:
    - How late are you open Saturday?
    - Um, Saturday, are you open then?
    - When do you open on Saturday morning?
    - What about Saturdays?
  closed on Sunday.:
    - Is the store open on Sundays?
    - What time do you open Sunday?
    - Do you work Sundays?
  public holidays:
    - Will you be open over the holidays?
    - Are you open Christmas Day?
  Mill Street:
    - Where's the shop?
    - What is your location?
    - Hi, this is Maria. Where can I find you?
    - Could I get your street address please?
    - I need directions to your store.
  free parking:
    - Can I park near the shop?
    - What's the parking situation?
    - Where do customers park?
  flat tire costs:
    - What's the price for a puncture repair?
    - I ran over a nail and my tire's flat, can you help?
    - How much do you charge to change a tube?
    - do you fix flats
    - Yeah hi, I need a flat tire repaired, how much is that?
  sixty dollars:
    - How much do tune-ups run?
    - What would a basic tune up cost me?
    - Do you do tune-ups?
  hundred and twenty:
    - What's the cost of a complete service?
    - How much would it be to service my bicycle?
    - Price for the full service please.
  safety check:
    - What comes with a full service?
    - What's involved in a full service?
    - Can you explain what the full service is?
  brake adjustment:
    - My brakes are making a horrible noise.
    - What do you charge for a brake job?
    - I need my brakes adjusted.
  gears and chain costs:
    - My shifting is all messed up.
    - The chain keeps slipping.
    - How much to adjust the gears?
  same day:
    - How long would a repair take?
    - How fast can you do a repair?
    - How many days for a service?
  no need to book:
    - Should I schedule a time first?
    - Can I come in without an appointment?
    - Can I just drop it off?
  we text you:
    - Has my bike been fixed yet?
    - I want to know if my bike is ready to collect.
    - Any update on my repair?
  electric bikes:
    - Can you work on my electric bike?
    - Do you guys handle ebikes?
  "city, road":
    - What sort of bicycles do you carry?
    - I'd like to buy a bike.
    - How much do your new bikes cost?
  children's bikes:
    - Do you stock bikes for children?
    - I'm looking for a bike for my little girl.
    - How much is a kid's bike?
  trade-ins:
    - Do you sell secondhand bicycles?
    - Can I sell you my bike?
    - Any used bikes for sale?
  Renting:
    - Do you rent out bikes?
    - What does it cost to rent a bicycle?
    - Are there bikes for hire?
  We stock:
    - Can I buy a helmet there?
    - Do you sell bike pumps?
    - Have you got any locks?
  Test rides:
    - Could I try out a bike first?
    - Is it possible to do a test ride?
  take cash:
    - Do you accept debit cards?
    - Is cash okay?
    - Can I use Apple Pay?
  thirty days:
    - Do you give refunds?
    - I need to return something.
    - Can I exchange an item?
  two-year:
    - How long is the warranty?
    - Is your work under guarantee?
  We deliver:
    - Can you have a bike delivered?
    - How much is delivery?
  hello@:
    - Can I email you?
    - What are your contact details?
  current_time:
    - What's the time right now?
    - What's today's date?
  nothing:
    - Do you sell roller skates?
    - Can you fix my lawnmower?
    - Do you rent skis?
    - Do you sell unicycles?
    - How much is a new fork?
    - Can you repair my phone?
    - Do you have a loyalty program?
    - Do you have any job openings?
    - Is it going to rain tomorrow?
    - What's the capital of Peru?
    - I'd like to book a table for two.
    - Do you give a military discount?
    - Do you sell jerseys?
    - Where's the train station?
    - When does the library open?
    - How much is an oil change?
    - Do you organize group rides?
    - Can you build a custom wheel?
    - Who owns the shop?
    - Do you sell treadmills?
    - I need to reset my password.
    - Are you on Instagram?
    - Do you repair strollers?
    - Can you recommend a good trail?
    - Do you sell energy bars?
    - Can I borrow your tools?
    - How much does a bike fitting cost?
    - I want to transfer some money.
dentist:
  Monday to Thursday:
    - What time do you open?
    - Are you open on Wednesday?
    - What hours is the office open?
  Elm Avenue:
    - Where's your office?
    - Can I have the address of the practice?
  welcome adults:
    - Do you have room for new patients?
    - I'd like to become a new patient.
  Delta Dental:
    - Do you accept Aetna?
    - Will you take my insurance?
  ninety dollars:
    - What does a dental cleaning cost?
    - How much to get my teeth cleaned?
  Fillings start:
    - What's the price of a filling?
    - I need a filling, how much would that be?
  whitening takes:
    - Do you whiten teeth?
    - I'm interested in bleaching my teeth.
  reminder text:
    - Can I reschedule?
    - I can't make my appointment tomorrow.
  on-call:
    - Who do I call in an emergency?
    - It's an emergency, I broke a tooth.
  six months:
    - Can I pay monthly?
    - Is there a payment plan?
  a ramp:
    - Is there an elevator?
    - Is your building accessible?
  photo ID:
    - What documents do I need for my first appointment?
  nitrous:
    - Do you use laughing gas?
    - Is sedation available?
  oral surgeon:
    - Do you do wisdom teeth extractions?
  nothing:
    - How much are dentures?
    - Do you fit veneers?
    - How much does an X-ray cost?
    - Do you have a waiting room with toys?
    - Can I get a flu shot?
    - Do you treat dogs?
    - Which bus goes to the airport?
    - Do you make mouth guards?
    - How much is a bridge?
    - Are you hiring hygienists?
