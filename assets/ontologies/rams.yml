# RAMS event types, each with its slots per role and a prompt template written for this project.
# Type names, role names and slot counts come from RAMS 1.0 (Ebner et al., 2020).
# Of the training arguments, 96% have at most five tokens. Longer predictions are mostly wrong.
artifactexistence.damagedestroy.damage:
  template: "{damager} damaged {artifact} with {instrument} in {place}"
  max_span: 5
  roles: {damager: 1, artifact: 1, instrument: 1, place: 1}
artifactexistence.damagedestroy.destroy:
  template: "{destroyer} destroyed {artifact} with {instrument} in {place}"
  max_span: 5
  roles: {destroyer: 1, artifact: 1, instrument: 1, place: 1}
artifactexistence.damagedestroy.n/a:
  template: "{damagerdestroyer} wrecked {artifact} with {instrument} in {place}"
  max_span: 5
  roles: {damagerdestroyer: 1, artifact: 1, instrument: 1, place: 1}
conflict.attack.airstrikemissilestrike:
  template: "{attacker} launched airstrikes on {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1}
conflict.attack.biologicalchemicalpoisonattack:
  template: "{attacker} poisoned or gassed {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1}
conflict.attack.bombing:
  template: "{attacker} bombed {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1}
conflict.attack.firearmattack:
  template: "{attacker} shot at {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1}
conflict.attack.hanging:
  template: "{attacker} hanged {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1}
conflict.attack.invade:
  template: "{attacker} invaded {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1}
conflict.attack.n/a:
  template: "{attacker} attacked {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1}
conflict.attack.selfdirectedbattle:
  template: "{attacker} battled {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1}
conflict.attack.setfire:
  template: "{attacker} set fire to {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1}
conflict.attack.stabbing:
  template: "{attacker} stabbed {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1}
conflict.attack.stealrobhijack:
  template: "{attacker} stole {artifact} from {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1, artifact: 1}
conflict.attack.strangling:
  template: "{attacker} strangled {target} with {instrument} in {place}"
  max_span: 5
  roles: {attacker: 1, target: 1, instrument: 1, place: 1}
conflict.demonstrate.marchprotestpoliticalgathering:
  template: "{demonstrator} marched or rallied in {place}"
  max_span: 5
  roles: {demonstrator: 1, place: 1}
conflict.demonstrate.n/a:
  template: "{demonstrator} protested in {place}"
  max_span: 5
  roles: {demonstrator: 1, place: 1}
conflict.yield.n/a:
  template: "{yielder} gave in to {recipient} in {place}"
  max_span: 5
  roles: {yielder: 1, recipient: 1, place: 1}
conflict.yield.retreat:
  template: "{retreater} withdrew from {origin} to {destination}"
  max_span: 5
  roles: {retreater: 1, origin: 1, destination: 1}
conflict.yield.surrender:
  template: "{surrenderer} surrendered to {recipient} in {place}"
  max_span: 5
  roles: {surrenderer: 1, recipient: 1, place: 1}
contact.collaborate.correspondence:
  template: "{participant} worked together remotely in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
contact.collaborate.meet:
  template: "{participant} worked together in person in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
contact.collaborate.n/a:
  template: "{participant} worked together in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
contact.commandorder.broadcast:
  template: "{communicator} publicly gave orders to {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.commandorder.correspondence:
  template: "{communicator} gave orders to {recipient} by message in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.commandorder.meet:
  template: "{communicator} gave orders to {recipient} in person in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.commandorder.n/a:
  template: "{communicator} gave orders to {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.commitmentpromiseexpressintent.broadcast:
  template: "{communicator} publicly made a promise to {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.commitmentpromiseexpressintent.correspondence:
  template: "{communicator} made a promise to {recipient} by message in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.commitmentpromiseexpressintent.meet:
  template: "{communicator} made a promise to {recipient} in person in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.commitmentpromiseexpressintent.n/a:
  template: "{communicator} made a promise to {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.discussion.correspondence:
  template: "{participant} talked remotely in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
contact.discussion.meet:
  template: "{participant} talked in person in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
contact.discussion.n/a:
  template: "{participant} talked in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
contact.funeralvigil.meet:
  template: "{participant} gathered to mourn {deceased} in {place}"
  max_span: 5
  roles: {participant: 2, deceased: 1, place: 1}
contact.funeralvigil.n/a:
  template: "{participant} mourned {deceased} in {place}"
  max_span: 5
  roles: {participant: 2, deceased: 1, place: 1}
contact.mediastatement.broadcast:
  template: "{communicator} broadcast a statement to {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.mediastatement.n/a:
  template: "{communicator} told {recipient} through the media in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.negotiate.correspondence:
  template: "{participant} negotiated remotely in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
contact.negotiate.meet:
  template: "{participant} negotiated in person in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
contact.negotiate.n/a:
  template: "{participant} negotiated in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
contact.prevarication.broadcast:
  template: "{communicator} publicly lied to {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.prevarication.correspondence:
  template: "{communicator} lied to {recipient} by message in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.prevarication.meet:
  template: "{communicator} lied to {recipient} in person in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.prevarication.n/a:
  template: "{communicator} lied to {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.publicstatementinperson.broadcast:
  template: "{communicator} gave a broadcast speech to {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.publicstatementinperson.n/a:
  template: "{communicator} gave a speech to {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.requestadvise.broadcast:
  template: "{communicator} publicly asked or advised {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.requestadvise.correspondence:
  template: "{communicator} asked or advised {recipient} by message in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.requestadvise.meet:
  template: "{communicator} asked or advised {recipient} in person in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.requestadvise.n/a:
  template: "{communicator} asked or advised {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.threatencoerce.broadcast:
  template: "{communicator} publicly threatened {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.threatencoerce.correspondence:
  template: "{communicator} threatened {recipient} by message in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.threatencoerce.meet:
  template: "{communicator} threatened {recipient} in person in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
contact.threatencoerce.n/a:
  template: "{communicator} threatened {recipient} in {place}"
  max_span: 5
  roles: {communicator: 1, recipient: 1, place: 1}
disaster.accidentcrash.accidentcrash:
  template: "{vehicle} carrying {driverpassenger} crashed into {crashobject} in {place}"
  max_span: 5
  roles: {driverpassenger: 1, vehicle: 1, crashobject: 1, place: 1}
disaster.fireexplosion.fireexplosion:
  template: "{fireexplosionobject} burned or blew up because of {instrument} in {place}"
  max_span: 5
  roles: {fireexplosionobject: 1, instrument: 1, place: 1}
government.agreements.acceptagreementcontractceasefire:
  template: "{participant} accepted a deal in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
government.agreements.n/a:
  template: "{participant} had an agreement in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
government.agreements.rejectnullifyagreementcontractceasefire:
  template: "{rejecternullifier} rejected or ended a deal with {otherparticipant} in {place}"
  max_span: 5
  roles: {rejecternullifier: 1, otherparticipant: 1, place: 1}
government.agreements.violateagreement:
  template: "{violator} broke a deal with {otherparticipant} in {place}"
  max_span: 5
  roles: {violator: 1, otherparticipant: 1, place: 1}
government.formation.mergegpe:
  template: "{participant} united as one state in {place}"
  max_span: 5
  roles: {participant: 2, place: 1}
government.formation.n/a:
  template: "{founder} formed {gpe} in {place}"
  max_span: 5
  roles: {gpe: 1, founder: 1, place: 1}
government.formation.startgpe:
  template: "{founder} founded {gpe} in {place}"
  max_span: 5
  roles: {gpe: 1, founder: 1, place: 1}
government.legislate.legislate:
  template: "{governmentbody} passed {law} in {place}"
  max_span: 5
  roles: {governmentbody: 1, law: 1, place: 1}
government.spy.spy:
  template: "{spy} spied on {observedentity} for {beneficiary} in {place}"
  max_span: 5
  roles: {spy: 1, observedentity: 1, beneficiary: 1, place: 1}
government.vote.castvote:
  template: "{voter} cast {ballot} for {candidate} in {place}, leading to {result}"
  max_span: 5
  roles: {voter: 1, candidate: 1, ballot: 1, result: 1, place: 1}
government.vote.n/a:
  template: "{voter} voted for {candidate} on {ballot} in {place}, leading to {result}"
  max_span: 5
  roles: {voter: 1, candidate: 1, ballot: 1, result: 1, place: 1}
government.vote.violationspreventvote:
  template: "{preventer} stopped {voter} casting {ballot} for {candidate} in {place}"
  max_span: 5
  roles: {preventer: 1, voter: 1, candidate: 1, ballot: 1, place: 1}
inspection.sensoryobserve.inspectpeopleorganization:
  template: "{inspector} checked on {inspectedentity} in {place}"
  max_span: 5
  roles: {inspector: 1, inspectedentity: 1, place: 1}
inspection.sensoryobserve.monitorelection:
  template: "{monitor} monitored {monitoredentity} during an election in {place}"
  max_span: 5
  roles: {monitor: 1, monitoredentity: 1, place: 1}
inspection.sensoryobserve.n/a:
  template: "{observer} saw {observedentity} in {place}"
  max_span: 5
  roles: {observer: 1, observedentity: 1, place: 1}
inspection.sensoryobserve.physicalinvestigateinspect:
  template: "{inspector} searched or examined {inspectedentity} in {place}"
  max_span: 5
  roles: {inspector: 1, inspectedentity: 1, place: 1}
justice.arrestjaildetain.arrestjaildetain:
  template: "{jailer} arrested or held {detainee} for {crime} in {place}"
  max_span: 5
  roles: {jailer: 1, detainee: 1, crime: 1, place: 1}
justice.initiatejudicialprocess.chargeindict:
  template: "{prosecutor} charged {defendant} with {crime} before {judgecourt} in {place}"
  max_span: 5
  roles: {prosecutor: 1, defendant: 1, judgecourt: 1, crime: 1, place: 1}
justice.initiatejudicialprocess.n/a:
  template: "{prosecutor} brought a case against {defendant} for {crime} before {judgecourt} in {place}"
  max_span: 5
  roles: {prosecutor: 1, defendant: 1, judgecourt: 1, crime: 1, place: 1}
justice.initiatejudicialprocess.trialhearing:
  template: "{prosecutor} put {defendant} on trial for {crime} before {judgecourt} in {place}"
  max_span: 5
  roles: {prosecutor: 1, defendant: 1, judgecourt: 1, crime: 1, place: 1}
justice.investigate.investigatecrime:
  template: "{investigator} investigated {defendant} over {crime} in {place}"
  max_span: 5
  roles: {investigator: 1, defendant: 1, crime: 1, place: 1}
justice.investigate.n/a:
  template: "{investigator} investigated {defendant} in {place}"
  max_span: 5
  roles: {investigator: 1, defendant: 1, place: 1}
justice.judicialconsequences.convict:
  template: "{judgecourt} found {defendant} guilty of {crime} in {place}"
  max_span: 5
  roles: {judgecourt: 1, defendant: 1, crime: 1, place: 1}
justice.judicialconsequences.execute:
  template: "{executioner} put {defendant} to death for {crime} in {place}"
  max_span: 5
  roles: {executioner: 1, defendant: 1, crime: 1, place: 1}
justice.judicialconsequences.extradite:
  template: "{extraditer} extradited {defendant} from {origin} to {destination} over {crime}"
  max_span: 5
  roles: {extraditer: 1, defendant: 1, crime: 1, origin: 1, destination: 1}
justice.judicialconsequences.n/a:
  template: "{judgecourt} punished {defendant} for {crime} in {place}"
  max_span: 5
  roles: {judgecourt: 1, defendant: 1, crime: 1, place: 1}
life.die.deathcausedbyviolentevents:
  template: "{killer} killed {victim} with {instrument} in {place}"
  max_span: 5
  roles: {killer: 1, victim: 1, instrument: 1, place: 1}
life.die.n/a:
  template: "{victim} died in {place}"
  max_span: 5
  roles: {victim: 1, place: 1}
life.die.nonviolentdeath:
  template: "{victim} died without violence in {place}"
  max_span: 5
  roles: {victim: 1, place: 1}
life.injure.illnessdegradationhungerthirst:
  template: "{victim} suffered hunger or thirst in {place}"
  max_span: 5
  roles: {victim: 1, place: 1}
life.injure.illnessdegradationphysical:
  template: "{victim} suffered failing health"
  max_span: 5
  roles: {victim: 1}
life.injure.injurycausedbyviolentevents:
  template: "{injurer} wounded {victim} with {instrument} in {place}"
  max_span: 5
  roles: {injurer: 1, victim: 1, instrument: 1, place: 1}
life.injure.n/a:
  template: "{injurer} hurt {victim} in {place}"
  max_span: 5
  roles: {victim: 1, injurer: 1, place: 1}
manufacture.artifact.build:
  template: "{manufacturer} built {artifact} with {instrument} in {place}"
  max_span: 5
  roles: {manufacturer: 1, artifact: 1, instrument: 1, place: 1}
manufacture.artifact.createintellectualproperty:
  template: "{manufacturer} wrote or invented {artifact} with {instrument} in {place}"
  max_span: 5
  roles: {manufacturer: 1, artifact: 1, instrument: 1, place: 1}
manufacture.artifact.createmanufacture:
  template: "{manufacturer} produced {artifact} with {instrument} in {place}"
  max_span: 5
  roles: {manufacturer: 1, artifact: 1, instrument: 1, place: 1}
manufacture.artifact.n/a:
  template: "{manufacturer} made {artifact} with {instrument} in {place}"
  max_span: 5
  roles: {manufacturer: 1, artifact: 1, instrument: 1, place: 1}
movement.transportartifact.bringcarryunload:
  template: "{transporter} carried {artifact} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, artifact: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportartifact.disperseseparate:
  template: "{transporter} scattered {artifact} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, artifact: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportartifact.fall:
  template: "{artifact} fell from {origin} to {destination}"
  max_span: 5
  roles: {artifact: 1, origin: 1, destination: 1}
movement.transportartifact.grantentry:
  template: "{transporter} let {artifact} into {destination} from {origin}"
  max_span: 5
  roles: {transporter: 1, artifact: 1, origin: 1, destination: 1}
movement.transportartifact.hide:
  template: "{transporter} hid {artifact} in {hidingplace}, coming from {origin} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, artifact: 1, hidingplace: 1, vehicle: 1, origin: 1}
movement.transportartifact.n/a:
  template: "{transporter} moved {artifact} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, artifact: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportartifact.nonviolentthrowlaunch:
  template: "{transporter} threw or launched {artifact} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, artifact: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportartifact.prevententry:
  template: "{preventer} stopped {transporter} bringing {artifact} into {destination} from {origin}"
  max_span: 5
  roles: {preventer: 1, transporter: 1, artifact: 1, origin: 1, destination: 1}
movement.transportartifact.preventexit:
  template: "{preventer} stopped {transporter} taking {artifact} out of {origin} to {destination}"
  max_span: 5
  roles: {preventer: 1, transporter: 1, artifact: 1, origin: 1, destination: 1}
movement.transportartifact.receiveimport:
  template: "{transporter} imported {artifact} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, artifact: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportartifact.sendsupplyexport:
  template: "{transporter} sent {artifact} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, artifact: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportartifact.smuggleextract:
  template: "{transporter} smuggled {artifact} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, artifact: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportperson.bringcarryunload:
  template: "{transporter} carried {passenger} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, passenger: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportperson.disperseseparate:
  template: "{transporter} scattered {passenger} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, passenger: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportperson.evacuationrescue:
  template: "{transporter} evacuated or rescued {passenger} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, passenger: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportperson.fall:
  template: "{passenger} fell from {origin} to {destination}"
  max_span: 5
  roles: {passenger: 1, origin: 1, destination: 1}
movement.transportperson.grantentryasylum:
  template: "{granter} let {transporter} bring {passenger} into {destination} from {origin}"
  max_span: 5
  roles: {granter: 1, transporter: 1, passenger: 1, origin: 1, destination: 1}
movement.transportperson.hide:
  template: "{transporter} hid {passenger} in {hidingplace}, coming from {origin} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, passenger: 1, hidingplace: 1, vehicle: 1, origin: 1}
movement.transportperson.n/a:
  template: "{transporter} moved {passenger} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, passenger: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportperson.prevententry:
  template: "{preventer} stopped {transporter} bringing {passenger} into {destination} from {origin}"
  max_span: 5
  roles: {preventer: 1, transporter: 1, passenger: 1, origin: 1, destination: 1}
movement.transportperson.preventexit:
  template: "{preventer} stopped {transporter} taking {passenger} out of {origin} to {destination}"
  max_span: 5
  roles: {preventer: 1, transporter: 1, passenger: 1, origin: 1, destination: 1}
movement.transportperson.selfmotion:
  template: "{transporter} went from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, vehicle: 1, origin: 1, destination: 1}
movement.transportperson.smuggleextract:
  template: "{transporter} smuggled {passenger} from {origin} to {destination} by {vehicle}"
  max_span: 5
  roles: {transporter: 1, passenger: 1, vehicle: 1, origin: 1, destination: 1}
personnel.elect.n/a:
  template: "{voter} chose {candidate} in an election in {place}"
  max_span: 5
  roles: {voter: 1, candidate: 1, place: 1}
personnel.elect.winelection:
  template: "{candidate} won election by {voter} in {place}"
  max_span: 5
  roles: {voter: 1, candidate: 1, place: 1}
personnel.endposition.firinglayoff:
  template: "{placeofemployment} fired {employee} in {place}"
  max_span: 5
  roles: {employee: 1, placeofemployment: 1, place: 1}
personnel.endposition.n/a:
  template: "{employee} left a job at {placeofemployment} in {place}"
  max_span: 5
  roles: {employee: 1, placeofemployment: 1, place: 1}
personnel.endposition.quitretire:
  template: "{employee} quit or retired from {placeofemployment} in {place}"
  max_span: 5
  roles: {employee: 1, placeofemployment: 1, place: 1}
personnel.startposition.hiring:
  template: "{placeofemployment} hired {employee} in {place}"
  max_span: 5
  roles: {employee: 1, placeofemployment: 1, place: 1}
personnel.startposition.n/a:
  template: "{employee} joined {placeofemployment} in {place}"
  max_span: 5
  roles: {employee: 1, placeofemployment: 1, place: 1}
transaction.transaction.embargosanction:
  template: "{preventer} barred {giver} from trading {artifactmoney} with {recipient} in {place}"
  max_span: 5
  roles: {preventer: 1, giver: 1, recipient: 1, artifactmoney: 1, place: 1}
transaction.transaction.giftgrantprovideaid:
  template: "{giver} gave aid to {recipient} for {beneficiary} in {place}"
  max_span: 5
  roles: {giver: 1, recipient: 1, beneficiary: 1, place: 1}
transaction.transaction.n/a:
  template: "{participant} did business for {beneficiary} in {place}"
  max_span: 5
  roles: {participant: 2, beneficiary: 1, place: 1}
transaction.transaction.transfercontrol:
  template: "{giver} handed control of {territoryorfacility} to {recipient} for {beneficiary} in {place}"
  max_span: 5
  roles: {giver: 1, recipient: 1, beneficiary: 1, territoryorfacility: 1, place: 1}
transaction.transfermoney.borrowlend:
  template: "{giver} lent {money} to {recipient} for {beneficiary} in {place}"
  max_span: 5
  roles: {giver: 1, recipient: 1, beneficiary: 1, money: 1, place: 1}
transaction.transfermoney.embargosanction:
  template: "{preventer} barred {giver} from paying {money} to {recipient} in {place}"
  max_span: 5
  roles: {preventer: 1, giver: 1, recipient: 1, money: 1, place: 1}
transaction.transfermoney.giftgrantprovideaid:
  template: "{giver} donated {money} to {recipient} for {beneficiary} in {place}"
  max_span: 5
  roles: {giver: 1, recipient: 1, beneficiary: 1, money: 1, place: 1}
transaction.transfermoney.n/a:
  template: "{giver} transferred {money} to {recipient} for {beneficiary} in {place}"
  max_span: 5
  roles: {giver: 1, recipient: 1, beneficiary: 1, money: 1, place: 1}
transaction.transfermoney.payforservice:
  template: "{giver} paid {money} to {recipient} for services to {beneficiary} in {place}"
  max_span: 5
  roles: {giver: 1, recipient: 1, beneficiary: 1, money: 1, place: 1}
transaction.transfermoney.purchase:
  template: "{giver} paid {money} to {recipient} to buy goods for {beneficiary} in {place}"
  max_span: 5
  roles: {giver: 1, recipient: 1, beneficiary: 1, money: 1, place: 1}
transaction.transferownership.borrowlend:
  template: "{giver} lent {artifact} to {recipient} for {beneficiary} in {place}"
  max_span: 5
  roles: {giver: 1, recipient: 1, beneficiary: 1, artifact: 1, place: 1}
transaction.transferownership.embargosanction:
  template: "{preventer} barred {giver} from supplying {artifact} to {recipient} in {place}"
  max_span: 5
  roles: {preventer: 1, giver: 1, recipient: 1, artifact: 1, place: 1}
transaction.transferownership.giftgrantprovideaid:
  template: "{giver} donated {artifact} to {recipient} for {beneficiary} in {place}"
  max_span: 5
  roles: {giver: 1, recipient: 1, beneficiary: 1, artifact: 1, place: 1}
transaction.transferownership.n/a:
  template: "{giver} handed {artifact} to {recipient} for {beneficiary} in {place}"
  max_span: 5
  roles: {giver: 1, recipient: 1, beneficiary: 1, artifact: 1, place: 1}
transaction.transferownership.purchase:
  template: "{recipient} bought {artifact} from {giver} for {beneficiary} in {place}"
  max_span: 5
  roles: {giver: 1, recipient: 1, beneficiary: 1, artifact: 1, place: 1}
