# The sample corpus: prompt templates, and the most fillers that a role has in its training data.
Appointment:
  template: "{Employer} appointed {Appointee} as {Position}"
  roles: {Employer: 1, Appointee: 2, Position: 2}
Arrest:
  template: "{Authority} arrested {Suspect} for {Crime} in {Place}"
  roles: {Authority: 2, Suspect: 3, Crime: 2, Place: 1}
Attack:
  template: "{Attacker} attacked {Target} with {Instrument} in {Place}"
  roles: {Attacker: 2, Target: 2, Instrument: 2, Place: 1}
Purchase:
  template: "{Buyer} bought {Goods} from {Seller} for {Price}"
  roles: {Buyer: 2, Goods: 2, Seller: 2, Price: 1}
Transport:
  template: "{Transporter} moved {Cargo} by {Vehicle} from {Origin} to {Destination}"
  roles: {Transporter: 1, Cargo: 3, Vehicle: 2, Origin: 1, Destination: 2}
