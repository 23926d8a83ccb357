import numpy as np,cv2
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from unchart_pipeline.detect.record import Mark
from unchart_pipeline.geometry import Box
def instances(maps,shapes):
    chance=maps.chance('bar')[2::4,2::4]; sh=shapes[:chance.shape[0],:chance.shape[1]]
    r,c=np.nonzero(chance>0.4)
    if not len(r): return []
    pts=np.column_stack([c,r])*4+2.0; d=np.maximum(np.expm1(sh[r,c,:4]+2),0)
    box=np.hstack([pts-d[:,:2],pts+d[:,2:]]); idx=np.full(np.add(chance.shape,1),-1); idx[r,c]=np.arange(len(r))
    a=np.tile(np.arange(len(r)),2); b=np.concatenate([idx[r+1,c],idx[r,c+1]]); ax=np.repeat([1,0],len(r)); k=b>=0; a,b,ax=a[k],b[k],ax[k]
    lo=np.maximum(box[a,:2],box[b,:2]); hi=np.minimum(box[a,2:],box[b,2:]); un=np.maximum(box[a,2:],box[b,2:])-np.minimum(box[a,:2],box[b,:2])
    ok=(((hi-lo).clip(0)/(un+1e-6)).prod(1)>0.5)&(d[a,ax+2]>2.5)&(d[b,ax]>2.5)
    n,lab=connected_components(coo_matrix((np.ones(ok.sum()),(a[ok],b[ok])),shape=(len(r),)*2),directed=False)
    w=chance[r,c][:,None]/(d+2)**4
    E=np.stack([np.bincount(lab,w[:,i]*box[:,i])/np.bincount(lab,w[:,i]) for i in range(4)],1); cnt=np.bincount(lab); out=[]
    for i in np.argsort(-cnt)[:600]:
        B=Box(*(E[i]*maps.pixel).tolist()); m=lab==i
        if cnt[i]*16<0.3*(E[i,2]-E[i,0]-2)*(E[i,3]-E[i,1]-2) or B.area<=0: continue
        if sum(o.box.shared_area(B) for o in out)>0.4*B.area: continue
        out.append(Mark(B,maps.look((r[m]*4+2,c[m]*4+2)),float(chance[r[m],c[m]].mean())))
    return out
iou=lambda a,b:a.shared_area(b)/(a.area+b.area-a.shared_area(b)+1e-9)
def merged(old,new):
    out=[]
    for m in new:
        same=max(old,key=lambda o:iou(o.box,m.box),default=None)
        out.append(same if same and same.confidence>=.88 and iou(same.box,m.box)>.8 else m)
    return out+[o for o in old if sum(m.box.shared_area(o.box) for m in out)<.3*o.box.area]
