# Prompt templates for the sample corpus. Slot counts come from its training data.
Appointment:
  template: "{Employer} appointed {Appointee} as {Position}"
Arrest:
  template: "{Authority} arrested {Suspect} for {Crime} in {Place}"
Attack:
  template: "{Attacker} attacked {Target} with {Instrument} in {Place}"
Purchase:
  template: "{Buyer} bought {Goods} from {Seller} for {Price}"
Transport:
  template: "{Transporter} moved {Cargo} by {Vehicle} from {Origin} to {Destination}"
